package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No spec and no DDL gets a value past the filter that is meant to hold it back. */
class FilterLeaksIT {
    private static final String CLEAR = "13812345678";
    private static final String PEOPLE =
            "CREATE TABLE DB.people (id INT PRIMARY KEY, tenant VARCHAR(9), phone VARCHAR(20))";
    private static final String MASK = "{table: DB.people, kind: mask, column: phone, value: stars}";
    private static final String ALL_TABLES = "DB`*`{'topic':'DB','partitions':'1'}";

    private SafetyRig rig;

    @BeforeEach
    void open(@TempDir Path folder) {
        rig = new SafetyRig(folder, SharedServers.mysql());
    }

    @AfterEach
    void close() {
        rig.close();
    }

    private static String task(String rules, String filters) {
        return """
                {kind: middleware, id: k, type: kafka, url: '%s'}
                ---
                {kind: task, id: t, instance: i, middleware: k, serializer: json, rules: "%s", filters: [%s]}""".formatted(SharedServers.kafka().address(), rules, filters);
    }

    private boolean leaked() {
        return rig.records().toString().contains(CLEAR);
    }

    private static String insert(String table, int id) {
        return "INSERT INTO DB." + table + " (id, tenant, phone) VALUES (" + id + ", 'acme', '" + CLEAR + "')";
    }

    @Test
    void aFilterThatPicksNoTableIsRefusedUnlessItIsOptional() {
        rig.sql(PEOPLE, PEOPLE.replace("people", "ord_1"));

        rig.assertRefused(
                "task/t",
                List.of(task(ALL_TABLES, MASK.replace("people", "peolpe"))),
                "[filter-no-table]",
                "Did you mean DB.people?");
        rig.apply(task(ALL_TABLES, "{table: DB.ord, kind: regular, column: tenant, value: acme}"))
                .assertFailure(2, "[filter-no-table]");

        assertThat(rig.apply(task(
                                ALL_TABLES,
                                "{table: DB.later, kind: mask, column: phone, value: stars, optional: true}"))
                        .assertSuccess()
                        .stderr())
                .isEmpty();
        rig.start("task", "t");
        rig.sql(PEOPLE.replace("people", "later"), insert("later", 1));
        assertThat(rig.awaitRecords(1)).singleElement().asString().contains("***********");
        assertThat(rig.status("task", "t").warnings()).isEmpty();
    }

    @Test
    void aRenamedTableStopsTheJobUntilItsFilterFollows() {
        rig.sql(PEOPLE).apply(task(ALL_TABLES, MASK)).assertSuccess();
        Duckula.Running task = rig.start("task", "t");

        rig.sql(insert("people", 1), "RENAME TABLE DB.people TO DB.persons", insert("persons", 2));

        rig.assertStops(task, this::leaked, "[filter-escaped]", "DB.persons is the new name of DB.people");
        assertThat(rig.status("task", "t").errorCode()).isEqualTo("filter-escaped");
        rig.duckula.run("run", "task", "t").assertFailure(1, "[filter-escaped]");
        rig.duckula.run("resync", "t").assertFailure(1, "[filter-escaped]");
        rig.apply(task(ALL_TABLES, MASK.replace("people", "persons"))).assertSuccess();
        rig.start("task", "t");
        assertThat(rig.awaitRecords(2)).hasSize(2).allMatch(record -> record.contains("***********"));
    }

    @Test
    void aBacklogUnderTheFormerNameIsNotSentInClear() {
        rig.sql(PEOPLE).apply(task(ALL_TABLES, MASK)).assertSuccess();
        rig.start("task", "t").sigterm();
        rig.sql(insert("people", 1), "RENAME TABLE DB.people TO DB.persons", insert("persons", 2));

        rig.apply(task(ALL_TABLES, MASK.replace("people", "persons"))).assertSuccess();

        rig.assertStops(
                rig.duckula.start("run", "task", "t"),
                this::leaked,
                "[filter-escaped]",
                "DB.people has the columns of");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE DB.copy LIKE DB.people; INSERT INTO DB.copy SELECT * FROM DB.people",
                "CREATE TABLE DB.copy AS SELECT * FROM DB.people",
                "ALTER TABLE DB.people EXCHANGE PARTITION p0 WITH TABLE DB.spare; UPDATE DB.spare SET tenant = 'x'",
                "ALTER TABLE DB.people CHANGE phone old_phone VARCHAR(20), ADD phone VARCHAR(20); UPDATE DB.people SET tenant = 'x'",
                "ALTER TABLE DB.people ADD dial VARCHAR(30) AS (CONCAT('+86', phone)) STORED; UPDATE DB.people SET tenant = 'x'"
            })
    void valuesThatReachAnotherTableOrColumnStopTheJob(String statements) {
        rig.sql(
                PEOPLE + " PARTITION BY HASH (id) PARTITIONS 1",
                PEOPLE.replace("people", "spare"),
                insert("people", 1));
        rig.apply(task(ALL_TABLES, MASK)).assertSuccess();
        Duckula.Running task = rig.start("task", "t");

        rig.sql(statements.split(";"));

        rig.assertStops(
                task, this::leaked, statements.contains("dial") ? "[filter-generated-column]" : "[filter-escaped]");
    }

    @Test
    void theShadowsOfAnOnlineMigrationKeepTheMask() {
        rig.sql(PEOPLE, insert("people", 1), PEOPLE.replace("people", "offices"))
                .apply(task(ALL_TABLES, MASK))
                .assertSuccess();
        Duckula.Running task = rig.start("task", "t");

        rig.sql(
                "CREATE TABLE DB._people_gho LIKE DB.people",
                "ALTER TABLE DB._people_gho ADD age INT",
                "INSERT INTO DB._people_gho SELECT *, 7 FROM DB.people",
                "RENAME TABLE DB.people TO DB._people_del, DB._people_gho TO DB.people",
                "DELETE FROM DB._people_del",
                insert("people", 2),
                "DROP TABLE DB._people_del",
                "CREATE TABLE DB._offices_gho LIKE DB.offices",
                "CREATE DATABASE DB_work",
                "CREATE TABLE DB_work.codes (code INT PRIMARY KEY)",
                "RENAME TABLE DB.offices TO DB._offices_del, DB._offices_gho TO DB.offices, DB_work.codes TO DB.codes",
                "CREATE TABLE DB.shops (id INT PRIMARY KEY, phone VARCHAR(20))",
                "INSERT INTO DB.shops VALUES (1, '0755')");

        List<String> records = rig.awaitRecords(4);
        assertThat(records.subList(0, 3)).allMatch(record -> record.contains("***********"));
        assertThat(records.get(3)).contains("0755");
        assertThat(task.isAlive()).isTrue();
    }

    @Test
    void aColumnThatIsGeneratedFromAMaskedOneNeedsADecision() {
        rig.sql(
                "CREATE TABLE DB.people (id INT PRIMARY KEY, tenant VARCHAR(9), phone VARCHAR(20), area VARCHAR(3) AS (LEFT(phone, 3)),"
                        + " shout VARCHAR(9) AS (UPPER(tenant)), dial VARCHAR(9) AS (CONCAT('0', area)))");
        String area = ", {table: DB.people, kind: mask, column: area, value: none}";

        rig.assertRefused(
                "task/t", List.of(task(ALL_TABLES, MASK + area)), "[filter-generated-column]", "DB.people.dial");

        rig.apply(task(ALL_TABLES, MASK + area + ", {table: DB.people, kind: mask, column: dial, value: clear}"))
                .assertSuccess();
        rig.start("task", "t");
        rig.sql(insert("people", 1));
        assertThat(rig.awaitRecords(1).get(0)).contains("\"area\":\"138\",\"shout\":\"ACME\",\"dial\":null");
    }

    @Test
    void aDumpAddsItsFiltersToThoseOfItsTask() {
        rig.sql(
                PEOPLE,
                "CREATE TABLE DB.cards (id INT PRIMARY KEY, pan CHAR(4))",
                insert("people", 1),
                insert("people", 2).replace("acme", "other"),
                "INSERT INTO DB.cards VALUES (1, '4111')");
        String rules =
                "DB`cards`{'topic':'DB','filter':[{'field':'pan','rule':'mask','ruleValue':'stars'}]} & " + ALL_TABLES;

        rig.apply(
                        task(rules, MASK),
                        "{kind: dump, id: d, task: t, rules: \"" + ALL_TABLES
                                + "\", filters: [{table: DB.people, kind: regular, column: tenant, value: acme}]}",
                        "{kind: dump, id: cards, task: t, rules: \"DB`cards`{'topic':'DB'}\", filters: []}")
                .assertSuccess();
        rig.duckula.run("run", "dump", "d").assertSuccess();
        rig.duckula.run("run", "dump", "cards").assertSuccess();

        assertThat(rig.status("dump", "d").completion().rows()).isEqualTo(3);
        assertThat(rig.records())
                .hasSize(3)
                .allMatch(record -> record.contains("****"))
                .noneMatch(record -> record.contains("other"));
    }

    @Test
    void whatOnlyLooksLikeAFilterIsRefused() {
        rig.sql(PEOPLE);

        rig.assertRefused(
                "task/t",
                List.of(task("DB`people`{'topic':'DB','wheresql':'where id > 5'}", "")),
                "[rule-item-ignored]",
                "wheresql");
        rig.apply(task("DB`people`{'topic':'DB','needCols':'tenant'}", ""))
                .assertFailure(2, "[rule-item-ignored]", "colname");
        rig.assertRefused(
                "task/t",
                List.of(task(ALL_TABLES, "{table: DB.people, kind: function, value: f}")),
                "The kind of filter 'function' is unknown");
    }

    @Test
    void theMaskHashHasAKeyAndSha256HasNone() {
        rig.sql(PEOPLE, insert("people", 1), "UPDATE DB.people SET tenant = LEFT(phone, 9)");
        String masks = MASK.replace("stars", "hash") + ", {table: DB.people, kind: mask, column: tenant, value: hash}";
        rig.apply(task(ALL_TABLES, masks), "{kind: dump, id: d, task: t}").assertSuccess();

        rig.duckula.run("run", "dump", "d").assertSuccess();
        assertThat(rig.records().get(0))
                .containsPattern("\"phone\":\"[0-9a-f]{64}\"")
                .doesNotContain(sha256(CLEAR));
        rig.apply(task(ALL_TABLES, masks.replace("tenant, value: hash", "tenant, value: sha256")))
                .assertSuccess();
        rig.duckula.run("run", "dump", "d").assertSuccess();

        List<JsonNode> rows = rig.records().stream()
                .map(record -> FoldedTables.parse(record).get("after"))
                .toList();
        assertThat(rows.get(1).get("phone")).isEqualTo(rows.get(0).get("phone"));
        assertThat(rows.get(1).get("tenant").asText()).isEqualTo(sha256(CLEAR.substring(0, 9)));
        rig.duckula
                .env("DUCKULA_SECRET_KEY", "another key of at least 32 characters")
                .run("run", "dump", "d")
                .assertFailure(1, "the mask hash", "another key");
        assertThat(rig.records()).hasSize(2);
    }

    private String sha256(String text) {
        return rig.mysql.queryString("SELECT SHA2('" + text + "', 256)");
    }

    @Test
    void neitherADeadLetterNorAnErrorHoldsWhatIsHidden() {
        rig.sql(
                "CREATE TABLE DB.people (id INT PRIMARY KEY, tenant VARCHAR(9), phone VARCHAR(20), age VARCHAR(20))",
                "CREATE TABLE DB.copy (id INT PRIMARY KEY, phone VARCHAR(64), age INT)");
        String specs = """
                {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://SOURCE', user: root}
                ---
                {kind: task, id: t, instance: i, middleware: m, rules: "DB`people`{'dbtb':'DB.copy'}", onBadRow: %s, filters: [
                  {table: DB.people, kind: mask, column: phone, value: hash},
                  {table: DB.people, kind: regular, column: tenant, value: acme},
                  {table: DB.people, kind: colname, value: 'phone,age'}]}""";
        rig.apply(specs.formatted("stop")).assertSuccess();
        // A row that is inserted during the first load is met by the load too, and then parked twice.
        Duckula.Running task = rig.start("task", "t").awaitStderr("has ended the load");
        rig.sql("INSERT INTO DB.people VALUES (1, 'acme', '" + CLEAR + "', '7'), (2, 'acme', '" + CLEAR
                + "', 'forty-two')");

        assertThat(task.awaitExit().assertFailure(1, "id=2", "age").stderr()).doesNotContain("forty");
        assertThat(rig.status("task", "t").error()).contains("id=2").doesNotContain("forty");

        rig.apply(specs.formatted("deadLetter")).assertSuccess();
        task = rig.start("task", "t").awaitStderr("parked a dead letter");
        assertThat(task.sigterm().stderr()).doesNotContain("forty");
        assertThat(rig.storedLetters("task", "t")).singleElement().asString().doesNotContain(CLEAR, "acme");
        assertThat(rig.duckula.run("dead-letters", "task", "t").stdout())
                .contains("id=2")
                .doesNotContain("forty");
        rig.sql("ALTER TABLE DB.copy MODIFY age VARCHAR(20)");
        rig.duckula.run("dead-letters", "task", "t", "--replay").assertSuccess();
        rig.awaitRows("SELECT COUNT(*), COUNT(DISTINCT phone), MAX(LENGTH(phone)) FROM DB.copy", "[[2, 1, 64]]");
    }

    /** A log is sent the parked row itself, so its masks must not be applied to it a second time. */
    @Test
    void aReplayIntoALogSendsTheRowMaskedOnce() throws Exception {
        rig.sql("CREATE TABLE DB.people (id INT PRIMARY KEY, tenant VARCHAR(9), phone VARCHAR(20), note TEXT)");
        String masks =
                MASK.replace("stars", "sha256") + ", {table: DB.people, kind: regular, column: phone, value: '138.*'}";
        String specs = task(ALL_TABLES, "%s").replace("serializer: json", "serializer: json, onBadRow: deadLetter");
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", SharedServers.kafka().address()))) {
            admin.createTopics(List.of(
                            new NewTopic(rig.database, 1, (short) 1).configs(Map.of("max.message.bytes", "2000"))))
                    .all()
                    .get();
        }
        rig.apply(specs.formatted(masks)).assertSuccess();
        Duckula.Running task = rig.start("task", "t");
        byte[] noise = new byte[6000];
        new Random(1).nextBytes(noise);
        rig.sql("INSERT INTO DB.people VALUES (1, 'acme', '" + CLEAR + "', '"
                + HexFormat.of().formatHex(noise) + "')");
        task.awaitStderr("parked a dead letter").sigterm();
        assertThat(rig.storedLetters("task", "t").get(0)).doesNotContain(CLEAR);

        rig.apply(specs.formatted(masks + ", {table: DB.people, kind: mask, column: note, value: clear}"))
                .assertSuccess();
        rig.duckula.run("dead-letters", "task", "t", "--replay").assertSuccess();

        assertThat(rig.records())
                .singleElement()
                .asString()
                .contains("\"phone\":\"" + sha256(CLEAR) + "\",\"note\":null");
    }

    @Test
    void aConsumerKnowsItsTablesFromTheTaskBeforeIt() {
        rig.sql(PEOPLE, "CREATE DATABASE DB_copy");
        rig.apply(task(ALL_TABLES, "")).assertSuccess();
        rig.start("task", "t");
        String consumer = """
                {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://SOURCE', user: root, createTables: true}
                ---
                {kind: consumer, id: c, source: k, topic: DB, group: DB, serializer: json, middleware: m,
                 rules: "DB`people`{'dbtb':'DB_copy.people'} & DB`*`{'dbtb':'DB_copy.rest'}", filters: [%s]}""";
        rig.assertRefused(
                "consumer/c", List.of(consumer.formatted(MASK.replace("people", "peolpe"))), "[filter-no-table]");
        rig.apply(consumer.formatted(MASK)).assertSuccess();
        rig.sql(insert("people", 1));
        rig.awaitRecords(1);
        Duckula.Running running = rig.start("consumer", "c");
        await().ignoreExceptions()
                .atMost(TaskRig.PATIENCE)
                .until(() -> rig.mysql.queryLong(rig.fill("SELECT COUNT(*) FROM DB_copy.people")) == 1);
        running.sigterm();

        BooleanSupplier created = () ->
                !rig.mysql.query(rig.fill("SHOW TABLES IN DB_copy LIKE 'rest'")).isEmpty();

        rig.sql("CREATE TABLE DB.backup LIKE DB.people");
        rig.assertStops(rig.duckula.start("run", "consumer", "c"), created, "[filter-escaped]");

        rig.sql(insert("backup", 1));
        rig.awaitRecords(2);
        rig.assertStops(rig.duckula.start("run", "consumer", "c"), created, "[filter-escaped]");
    }
}
