package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An instance without a time zone takes its server's, and keeps it. */
class TimeZoneIT {
    private static final String SPECS = """
            {kind: middleware, id: m, type: elasticsearch, url: '%s'}
            ---
            {kind: dump, id: d, instance: i, middleware: m, rules: "DB`t`{'index':'DB','partitions':'1','copynum':'0'}"}""";

    @TempDir
    Path folder;

    @Test
    void datesAreReadInTheZoneThatTheServerHadAtTheFirstUse() {
        try (MysqlServer mysql = MysqlServer.builder()
                        .option("--default-time-zone=+08:00")
                        .start();
                SafetyRig rig = new SafetyRig(folder, mysql)) {
            rig.sql(
                    "CREATE TABLE DB.t (id INT PRIMARY KEY, at DATETIME)",
                    "INSERT INTO DB.t VALUES (1, '2026-01-01 08:00:00')");
            String specs = SPECS.formatted(SharedServers.search().url());
            rig.apply(specs).assertSuccess();
            rig.duckula.run("run", "dump", "d").assertSuccess();
            assertThat(hitsAtMidnightUtc(rig)).isEqualTo(1);

            rig.sql("SET GLOBAL time_zone = '-05:00'", "INSERT INTO DB.t VALUES (2, '2026-01-01 08:00:00')");
            assertThat(rig.apply(specs).assertSuccess().stdout()).contains("instance/i unchanged");
            rig.duckula.run("run", "dump", "d").assertSuccess();

            assertThat(hitsAtMidnightUtc(rig)).isEqualTo(2);
            assertThat(rig.duckula.run("get", "instance", "i").stdout()).contains("timeZone:", "+08:00");
        }
    }

    private static int hitsAtMidnightUtc(SafetyRig rig) {
        SharedServers.search().request("POST", "/" + rig.database + "/_refresh", "");
        return FoldedTables.parse(SharedServers.search()
                        .request(
                                "POST",
                                "/" + rig.database + "/_count",
                                "{\"query\":{\"term\":{\"at\":\"2026-01-01T00:00:00Z\"}}}"))
                .get("count")
                .asInt();
    }

    @Test
    void aZoneThatTheServerKnowsOnlyByAnAbbreviationIsAskedFor() {
        try (MysqlServer mysql = MysqlServer.builder().systemTimeZone("CST-8").start();
                SafetyRig rig = new SafetyRig(folder, mysql)) {
            rig.sql("CREATE TABLE DB.t (id INT PRIMARY KEY)", "SET GLOBAL time_zone = 'SYSTEM'");
            rig.apply(SPECS.formatted(SharedServers.search().url())).assertSuccess();

            rig.duckula
                    .run("run", "dump", "d")
                    .assertFailure(1, "[time-zone-ambiguous]", "'CST', now at +08:00", "timeZone:");
            assertThat(rig.duckula.run("check", "instance", "i").stdout()).contains("error    [time-zone-ambiguous]");
        }
    }
}
