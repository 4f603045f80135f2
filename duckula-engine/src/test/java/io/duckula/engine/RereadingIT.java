package io.duckula.engine;

import static io.duckula.engine.JobRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs the source beside a topic, a file or a dead letter, on real servers. */
@Timeout(180)
class RereadingIT {
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "t");
    private static final SpecKey CONSUMER = new SpecKey(Kind.CONSUMER, "c");
    private static final SpecKey OFFLINE = new SpecKey(Kind.OFFLINE, "o");

    @TempDir
    Path data;

    private final String database = SharedServers.uniqueName("reread");
    private MysqlServer mysql;
    private String start;

    @BeforeEach
    void createTable() {
        mysql = SharedServers.mysql();
        mysql.execute("CREATE DATABASE " + database);
        sql("CREATE TABLE orders (id INT PRIMARY KEY, note MEDIUMTEXT, paid TIMESTAMP NULL)");
        start = mysql.position();
    }

    @Test
    void keysOnlyMessagesGiveTheCurrentRowsUnderTheVersionOfTheirRead() {
        sql(
                "INSERT INTO orders (id, note) VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                "UPDATE orders SET note = 'now' WHERE id = 1",
                "DELETE FROM orders WHERE id = 2",
                "UPDATE orders SET id = 4 WHERE id = 3");
        try (JobRig rig = throughKafka("pb3ide", TargetKind.VERSIONED)) {
            eventually(() -> assertThat(rig.target.received).hasSize(7));

            assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "now", "4", "c"));
            assertThat(rig.target.received)
                    .filteredOn(change -> change.after() != null)
                    .extracting(change -> change.row().text(1))
                    .containsOnly("now", "c");
            assertThat(rig.target.received)
                    .allMatch(change -> change.version() != Change.NO_VERSION && !change.needsLookup());
            assertThat(rig.check(CONSUMER)).allMatch(finding -> finding.severity() == Finding.Severity.OK);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"protobuf3", "json"})
    void bothPassesOfARepeatedHourKeepTheirInstants(String format) {
        sql(
                "SET time_zone = '+00:00'",
                "INSERT INTO orders VALUES (1, '', '2024-10-27 00:30:00'), (2, '', '2024-10-27 01:30:00')");
        try (JobRig rig = throughKafka(format, TargetKind.VERSIONED)) {
            eventually(() -> assertThat(rig.target.rows).hasSize(2));

            assertThat(rig.target.column("paid").values()).containsOnly("2024-10-27 02:30:00");
            assertThat(rig.target.rows.get("1").instant(2)).isEqualTo("2024-10-27T00:30:00Z");
            assertThat(rig.target.rows.get("2").instant(2)).isEqualTo("2024-10-27T01:30:00Z");
            assertThat(rig.target.rows.get("2").table().columns().get(2).type()).isEqualTo(ColumnType.TIMESTAMP);
        }
    }

    @Test
    void anOfflineJobWritesCurrentRowsWhileTheTaskOfATargetWithoutVersionsPauses() {
        sql("INSERT INTO orders (id, note) VALUES (1, 'old'), (2, 'old')");
        String until = mysql.position();
        sql("UPDATE orders SET note = 'new'", "DELETE FROM orders WHERE id = 2");
        try (JobRig rig = direct(TargetKind.KEYED)) {
            rig.apply("{kind: offline, id: o, task: t, files: ['%s'], from: '%s', until: '%s'}"
                    .formatted(mysql.binlogFolder().resolve(start.split(":")[0]), start, until));
            rig.start(TASK);
            eventually(() -> assertThat(rig.target.received).hasSize(5));

            rig.target.rows.put("2", rig.target.rows.remove("1"));
            rig.run(OFFLINE);

            assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "new"));
            sql("UPDATE orders SET note = 'after the pause'");
            eventually(() -> assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "after the pause")));
            assertThat(rig.target.opened)
                    .as("the task twice, and the offline job")
                    .hasValue(3);
        }
    }

    @Test
    void parkedRowsAreReadAgainWhileTheTaskRunsAndGoOnlyOnceAcknowledged() {
        sql(
                "INSERT INTO orders (id, note) VALUES (1, 'bad'), (2, CONCAT('bad', REPEAT('x', 100000))), (3, 'bad'), (4, 'good')");
        try (JobRig rig = direct(TargetKind.VERSIONED)) {
            rig.target.refuses = change -> !change.row().text(0).equals("4");
            rig.start(TASK);
            eventually(() -> assertThat(rig.status(TASK).counts())
                    .containsEntry("parked", 3L)
                    .containsEntry("insert", 1L));
            assertThat(rig.letters(TASK))
                    .extracting(DeadLetter::key, letter -> letter.change().whole())
                    .containsExactly(tuple("id=1", true), tuple("id=2", false), tuple("id=3", true));
            sql(
                    "SET sql_log_bin = 0",
                    "UPDATE orders SET note = 'cured' WHERE id = 2",
                    "DELETE FROM orders WHERE id = 3",
                    "SET sql_log_bin = 1");
            rig.target.rows.put("3", rig.target.rows.get("4"));

            rig.target.refuses = change -> change.row().text(0).equals("1");
            assertThat(rig.replay(TASK))
                    .extracting(line -> line.startsWith("replayed "))
                    .containsExactly(false, true, true);

            assertThat(rig.target.column("note")).isEqualTo(Map.of("2", "cured", "4", "good"));
            assertThat(rig.letters(TASK)).extracting(DeadLetter::key).containsExactly("id=1");
        }
    }

    @Test
    void aConsumerDoesTheWorkOfADumpIntoItsTargetWithoutVersions() {
        try (JobRig rig = throughKafka("json", TargetKind.KEYED)) {
            rig.apply("{kind: dump, id: d, instance: i, middleware: map, rules: '" + database + "`orders`{}'}");
            eventually(() -> assertThat(rig.ended(CONSUMER)).containsExactly("first-load"));
            sql("SET sql_log_bin = 0", "INSERT INTO orders (id, note) VALUES (1, 'not logged')", "SET sql_log_bin = 1");

            rig.run(new SpecKey(Kind.DUMP, "d"));

            assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "not logged"));
            assertThat(rig.ended(CONSUMER)).containsExactly("dump", "first-load");
            sql("UPDATE orders SET note = 'logged'");
            eventually(() -> assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "logged")));
        }
    }

    private JobRig direct(TargetKind kind) {
        JobRig rig = withInstance(kind);
        rig.apply(
                "{kind: task, id: t, instance: i, middleware: map, rules: '%s`orders`{}', from: '%s', onBadRow: deadLetter}"
                        .formatted(database, start));
        return rig;
    }

    private JobRig throughKafka(String format, TargetKind kind) {
        JobRig rig = withInstance(kind);
        rig.apply("""
                {kind: middleware, id: bus, type: kafka, url: '%1$s'}
                ---
                {kind: task, id: t, instance: i, middleware: bus, serializer: %2$s, from: '%4$s',
                 rules: "%3$s`orders`{'topic':'%3$s','partitions':'2'}"}
                ---
                {kind: consumer, id: c, source: bus, topic: %3$s, group: %3$s, serializer: %2$s, instance: i,
                 middleware: map, rules: '%3$s`orders`{}'}
                """.formatted(SharedServers.kafka().address(), format, database, start));
        rig.start(TASK);
        rig.start(CONSUMER);
        return rig;
    }

    private JobRig withInstance(TargetKind kind) {
        JobRig rig = new JobRig(data, kind);
        rig.apply("{kind: instance, id: i, host: '" + mysql.address() + "', user: root, timeZone: Europe/Berlin}");
        return rig;
    }

    private void sql(String... statements) {
        mysql.execute(Stream.concat(Stream.of("USE " + database), Stream.of(statements))
                .toArray(String[]::new));
    }
}
