package io.duckula.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.sandbox.PostgresServer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PostgresTargetIT extends JdbcContract {
    private static PostgresServer postgres;

    PostgresTargetIT() {
        super(Target.of(postgres));
    }

    @BeforeAll
    static void start() {
        postgres = PostgresServer.start();
    }

    @AfterAll
    static void stop() {
        if (postgres != null) {
            postgres.close();
        }
    }

    @Test
    void mapsEveryFamilyOfTypes() throws Exception {
        Table table = table(
                        "id bigint unsigned",
                        "bits bit(64)",
                        "y year",
                        "price decimal(5,2)",
                        "f float",
                        "d double",
                        "day date",
                        "span time(3)",
                        "wall datetime(3)",
                        "stamp timestamp(3)",
                        "raw blob",
                        "doc json")
                .toBuilder()
                .zone(ZoneId.of("Asia/Shanghai"))
                .build();

        assertThat(send(
                        options(),
                        insert(
                                table,
                                "18446744073709551615",
                                "511",
                                "0000",
                                "-1.50",
                                "0.1",
                                "1e-16",
                                "0000-00-00",
                                "-838:59:58.500",
                                "1582-10-10 12:00:00.001",
                                "2024-01-01 08:00:00.250",
                                "AP8=",
                                "{\"a\": \"\\u0000\"}")))
                .isEmpty();

        assertThat(
                        target.lines(
                                "SELECT id, bits, y, price, f, d, day, span, wall, stamp AT TIME ZONE 'UTC', raw, doc FROM ~.t"))
                .containsExactly("18446744073709551615|511|0|-1.50|0.1|1e-16|-infinity|-838:59:58.5"
                        + "|1582-10-10 12:00:00.001|2024-01-01 00:00:00.25|\\x00ff|{\"a\": \"\\u0000\"}");
    }

    @Test
    void whatPostgresCannotHoldIsABadRow() throws Exception {
        Table table = table("id int", "day date", "note text");

        for (Change bad : List.of(insert(table, "1", "2023-02-31", "a"), insert(table, "2", null, "a\0b"))) {
            assertThat(send(options(), bad).get(0)).isInstanceOf(BadRowException.class);
        }
    }

    @Test
    void aPlainUserLocatesTablesInItsOwnSchemaAndUnderTheirShortenedNames() throws Exception {
        target.run("CREATE USER ~ ; GRANT ALL ON SCHEMA ~ TO ~");
        Table table = table("id int").toBuilder()
                .rule(Rule.of(Map.of("dbtb", "n".repeat(62) + "é")))
                .build();
        Options plain = target.options("user", target.schema(), "createTables", "true");
        assertThat(send(plain, insert(table, "1"))).isEmpty();

        Location location = plugin().locate(target.options("user", target.schema()), List.of(table), unused -> null)
                .get(0);

        assertThat(List.of(location.database(), location.table())).containsExactly(target.schema(), "n".repeat(62));
        assertThat(location.server()).matches("\\d+\\|postgres");
    }
}
