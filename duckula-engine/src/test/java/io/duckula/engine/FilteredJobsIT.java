package io.duckula.engine;

import static io.duckula.engine.JobRig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.Finding;
import io.duckula.plugin.receiver.TargetKind;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Filters and business plugins in each kind of job, and what apply and check say of them. */
class FilteredJobsIT {
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "t");
    private static final SpecKey DUMP = new SpecKey(Kind.DUMP, "d");

    private final String database = SharedServers.uniqueName("filtered");
    private final MysqlServer mysql = SharedServers.mysql();
    private String start;
    private JobRig rig;

    @BeforeEach
    void createTable(@TempDir Path data) {
        mysql.execute("CREATE DATABASE " + database);
        sql("CREATE TABLE orders (id INT PRIMARY KEY, tenant VARCHAR(30), note VARCHAR(30), owner BIGINT UNSIGNED)");
        start = mysql.position();
        rig = new JobRig(data, TargetKind.VERSIONED);
        rig.apply("{kind: instance, id: i, host: '" + mysql.address() + "', user: root}");
    }

    @AfterEach
    void stop() {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void aDumpInheritsFiltersAndThenRunsThePluginsInOrderAndCannotTakeThemAway() {
        sql("INSERT INTO orders VALUES (1, 'acme', 'abc', 1), (2, 'other', 'def', 2)");
        declare("""
                filters: |
                  duckula.busi.filter.DB.orders.tenant.regular=acme
                  duckula.busi.filter.DB.orders.note.mask=stars
                plugins:
                  - {name: suffix, password: one}
                  - {name: suffix, password: two}
                  - suffix
                ---
                {kind: dump, id: d, task: t}
                ---
                {kind: dump, id: all, task: t, filters: [], plugins: []}
                """);

        rig.run(DUMP);
        assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "***onetwo!"));
        rig.target.rows.clear();
        rig.run(new SpecKey(Kind.DUMP, "all"));
        assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "***onetwo!"));
    }

    @Test
    void valuesAreBoundExactlyAndNeverBecomeSql() {
        sql(
                "CREATE TABLE owners (id BIGINT UNSIGNED, tenant VARCHAR(30))",
                "INSERT INTO owners VALUES (18446744073709551615, 'o''\\\\?')",
                "INSERT INTO orders VALUES (1, 'o''\\\\?', '', 18446744073709551615), (2, 'o''\\\\?', '', 18446744073709551614),"
                        + " (3, 'x'' OR ''1''=''1', '', 18446744073709551615), (4, NULL, '', 18446744073709551615)");
        declare("""
                ---
                kind: dump
                id: d
                task: t
                rules: >-
                  DB`orders`{'filter':[{'field':'_','rule':'sql',
                  'ruleValue':'select 1 from DB.owners where id=@{owner} and tenant=${tenant}'}]}
                """);

        rig.run(DUMP);

        assertThat(rig.target.rows).containsOnlyKeys("1");
    }

    @Test
    void replaysJudgeTheRowAsItIsNowAndTheOperationAsItWas() {
        sql("INSERT INTO orders VALUES (1, 'acme', 'a', 1), (2, 'acme', 'b', 2)");
        String until = mysql.position();
        declare("""
                onBadRow: deadLetter
                filters:
                  - {table: DB.orders, kind: opttype, value: insert}
                  - {table: DB.orders, kind: sql, value: "select 1 from dual where @{tenant} = 'acme'"}
                ---
                {kind: offline, id: o, task: t, files: ['%s'], from: '%s', until: '%s'}
                """.formatted(mysql.binlogFolder().resolve(start.split(":")[0]), start, until));
        rig.target.refuses = change -> true;
        JobRig.Running task = rig.start(TASK);
        eventually(() -> assertThat(rig.letters(TASK)).hasSize(2));
        task.stop();
        sql("UPDATE orders SET note = 'now', tenant = IF(id = 2, 'other', tenant)");
        rig.target.refuses = change -> false;

        rig.replay(TASK);
        assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "now"));

        rig.target.rows.put("2", rig.target.rows.remove("1"));
        rig.run(new SpecKey(Kind.OFFLINE, "o"));
        assertThat(rig.target.column("note")).isEqualTo(Map.of("1", "now"));
    }

    @Test
    void applyNamesTheLineOfEachBadFilter() {
        assertThatThrownBy(() -> declare("""
                        filters:
                          - {table: DB.orders, kind: regular, column: tenant, value: "(a"}
                          - {table: DB.orders, kind: regex, column: tenant, value: a}
                        plugins: [suffix, missing]
                        ---
                        {kind: dump, id: d, task: t, filters: [{table: orders, kind: sql}]}
                        ---
                        {kind: dump, id: e, task: t,
                         filters: "duckula.busi.filter.DB.orders._.opttype=upsert"}
                        ---
                        {kind: middleware, id: bus, type: kafka, url: '127.0.0.1:1'}
                        ---
                        {kind: consumer, id: c, source: bus, topic: x, middleware: map, rules: 'a`b`{}',
                         filters: [{table: a.b, kind: sql, value: select 1}]}
                        """))
                .hasMessageContainingAll(
                        "in.yaml:8: task/t: filter 1 (" + database + ".orders): The value is not a regular expression",
                        "in.yaml:9: task/t: filter 2",
                        "in.yaml:10: task/t: There is no business plugin named 'missing'",
                        "in.yaml:12: dump/d: The table 'orders' is malformed",
                        "in.yaml:12: dump/d: The field filters.1.value is missing",
                        "in.yaml:15: dump/e: filter 1",
                        "in.yaml:20: consumer/c: filter 1 (a.b): A sql filter needs an instance");
    }

    @Test
    void checkFindsWhatDoesNotFitTheTables() {
        rig.store(task("""
                filters:
                  - {table: DB.orders, kind: regular, column: tenent, value: acme}
                  - {table: DB.orders, kind: colname, value: "note,nope"}
                  - {table: DB.orders, kind: mask, column: owner, value: hash}
                  - {table: DB.orders, kind: sql, value: "select 1 from DB.gone where id=@{id}"}
                  - {table: DB.orders, kind: sql, value: "select 1 from DB.orders where id=@{owner}"}
                  - {table: DB.Orders, kind: colname, value: note}
                """));

        assertThat(rig.check(TASK))
                .filteredOn(finding -> finding.severity() != Finding.Severity.OK)
                .map(Finding::toString)
                .anyMatch(text -> text.startsWith("ERROR: A regular filter names the column 'tenent'"))
                .anyMatch(text -> text.startsWith("ERROR: A colname filter names the column 'nope'"))
                .anyMatch(text -> text.startsWith("ERROR") && text.contains("owner is not text"))
                .anyMatch(text -> text.startsWith("ERROR") && text.contains("gone' doesn't exist"))
                .anyMatch(text ->
                        text.startsWith("WARNING") && text.contains("After each change in a table that it queries"))
                .anyMatch(text -> text.startsWith("ERROR: No rule picks " + database + ".Orders"));
    }

    private void declare(String more) {
        rig.apply(task(more));
    }

    /** The task's own members take six lines. */
    private String task(String more) {
        return ("kind: task\nid: t\ninstance: i\nmiddleware: map\nrules: DB`orders`{}\nfrom: '" + start + "'\n" + more)
                .replace("DB", database);
    }

    private void sql(String... statements) {
        mysql.execute(Stream.concat(Stream.of("USE " + database), Stream.of(statements))
                .toArray(String[]::new));
    }
}
