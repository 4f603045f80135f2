package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.browser.Chromium.ENGLISH;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.e2e.api.Client;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A task's target drifts in every way, and an operator puts it right: each time from a page, and then by the API. */
class RecoveringIT {
    private static final String TASK = "api/v1/tasks/stock/";

    private final MysqlServer mysql = SharedServers.mysql();
    private final SearchServer search = SharedServers.search();
    private final String name = SharedServers.uniqueName("stock");
    private final ConsoleRig rig = ConsoleRig.emptied();
    private final Client api = rig.program(Role.OPERATOR);

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    @Test
    @Tag("long")
    void deadLettersWarningsResyncAndReindex() {
        mysql.execute("CREATE DATABASE " + name);
        sql("CREATE TABLE items (id INT PRIMARY KEY, amount VARCHAR(40))");
        rig.apply("""
                {kind: instance, id: shop, host: '%s', user: root}
                ---
                {kind: middleware, id: search, type: elasticsearch, url: '%s'}
                ---
                {kind: index, id: NAME, middleware: search, instance: shop, table: NAME.items, replicas: 0,
                 fields: {amount: {type: integer}}}
                ---
                {kind: task, id: stock, instance: shop, middleware: search, from: '%s', onBadRow: deadLetter,
                 rules: "NAME`items`{'index':'NAME'}"}
                """.formatted(mysql.address(), search.url(), mysql.position()).replace("NAME", name));
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            tab.page().onDialog(Dialog::accept);
            assertThat(api.send("POST", TASK + "start").status()).isEqualTo(202);
            replayAndDiscardLetters(tab);
            clearWarnings(tab);
            resync(tab);
            reindex(tab);
            watchAndCancelRequests(tab);
        }
    }

    private void replayAndDiscardLetters(Tab tab) {
        Page page = tab.page();
        park(1);
        ConsoleRig.awaitAlert("stock drift firing");
        assertThat(tab.open("").page().locator("#flows .trouble:has-text('Drift')"))
                .containsText("Dead letters: 1");
        tab.screenshot("overview-drift").open("job/task/stock?tab=letters");
        assertThat(page.locator("#troubles")).containsText("Dead letters: 1");
        assertThat(page.locator("#letters tbody")).containsText("does not fit the field amount (integer)");
        assertThat(page.content()).doesNotContain("many");
        tab.button("Replay").click();
        assertThat(page.locator(".run").first()).containsText("could not be delivered");
        cureUnseen(1);
        tab.screenshot("letters").button("Replay").click();
        assertThat(page.locator("#letters")).containsText("No rows are parked");
        assertThat(document(1)).contains("\"found\":true");
        ConsoleRig.awaitAlert("stock drift resolved");
        assertThat(tab.open("job/task/stock").page().locator(".run")).hasCount(0);

        park(2);
        tab.open("job/task/stock?tab=letters").button("Discard these").click();
        assertThat(page.locator("#letters")).containsText("No rows are parked");

        park(3);
        cureUnseen(3);
        assertThat(api.finish(TASK + "dead-letters/replay", "")).contains("replayed ", "id=3");
        park(4);
        assertThat(api.send("DELETE", TASK + "dead-letters").json(200)).hasSize(1);
        assertThat(api.get(TASK + "dead-letters").json(200)).isEmpty();
    }

    private void clearWarnings(Tab tab) {
        tab.open("job/task/stock").screenshot("job-warning");
        assertThat(tab.page().locator("#troubles .warn")).containsText("were discarded");
        tab.button("Clear").click();
        assertThat(tab.page().locator("#troubles .warn")).hasCount(0);
        assertThat(warnings()).isZero();

        park(7);
        assertThat(api.send("DELETE", TASK + "dead-letters").json(200)).hasSize(1);
        assertThat(api.send("DELETE", TASK + "warnings").json(200)).hasSize(1);
        assertThat(warnings()).isZero();
    }

    /** The dump's pace makes the request slow enough to be seen. */
    private void watchAndCancelRequests(Tab tab) {
        sql(
                "SET sql_log_bin = 0",
                "INSERT INTO items WITH RECURSIVE n AS (SELECT 100 AS id UNION ALL SELECT id + 1 FROM n WHERE id < 999) SELECT id, id FROM n",
                "ANALYZE TABLE items");
        rig.apply("{kind: dump, id: slow, task: stock, rowsPerSecond: 4}");
        api.send("POST", "api/v1/dumps/slow/repair");
        Locator open = tab.open("job/task/stock").page().locator("#requests");
        assertThat(open)
                .containsText(Pattern.compile(
                        "Verify and repair.*Comparing.*items.*of about.*a second.*left", Pattern.DOTALL));
        assertThat(api.get(TASK + "requests").json(200).get(0).path("state").asText())
                .isEqualTo("comparing");
        tab.screenshot("job-request").button("Cancel").click();
        assertThat(open.locator("tr")).hasCount(0);
        assertThat(tab.open("job/task/stock?tab=verify")
                        .page()
                        .locator("#ended-requests tbody tr")
                        .first())
                .containsText("Cancelled");
        tab.screenshot("job-requests-ended");
    }

    private void resync(Tab tab) {
        sql("TRUNCATE items");
        await().atMost(PATIENCE)
                .until(() ->
                        api.get(TASK + "requests").json(200).get(0).toString().matches(".*truncate.*finished.*"));
        sql("SET sql_log_bin = 0", "INSERT INTO items VALUES (5, '5')");
        tab.open("job/task/stock?tab=verify").button("Resync").click();
        assertThat(tab.page().locator(".run").first()).containsText("Dumped 1 rows.");
        assertThat(tab.page().locator("#troubles .warn")).hasCount(0);
        assertThat(document(1)).contains("\"found\":false");
        assertThat(document(5)).contains("\"found\":true");

        sql("SET sql_log_bin = 0", "INSERT INTO items VALUES (6, '6')");
        assertThat(api.finish(TASK + "resync", "{\"tables\": [\"items\"]}")).contains("Dumped 2 rows.");
    }

    private void reindex(Tab tab) {
        tab.button("Rebuild").click();
        assertThat(tab.page().locator(".run").first()).containsText(name + "-000002, which was built with 2 documents");
        tab.screenshot("job-rebuilt")
                .open("liveindex/" + name)
                .button("Reindex")
                .click();
        assertThat(tab.page().locator("#compared")).containsText(name + "-000003");
        tab.screenshot("index-rebuilt");
        assertThat(tab.page().locator(".run .badge")).hasText("Finished");

        assertThat(api.finish("api/v1/indexes/" + name + "/reindex", "")).contains(name + "-000004");
        sql("INSERT INTO items VALUES (7, '7')");
        await().atMost(PATIENCE).until(() -> document(7).contains("\"found\":true"));
        assertThat(document(7)).contains(name + "-000004");
        assertThat(rig.services()
                        .engine()
                        .job(new SpecKey(Kind.TASK, "stock"))
                        .requests()
                        .ended())
                .as("a rebuilt index needs no load")
                .noneMatch(request -> request.cause().equals("added"));
    }

    private void park(int id) {
        sql("INSERT INTO items VALUES (" + id + ", '<b>many</b>')");
        await().atMost(PATIENCE)
                .until(() -> api.get(TASK + "dead-letters").json(200).size() == 1);
    }

    /** So that only a replay can deliver the row. */
    private void cureUnseen(int id) {
        sql("SET sql_log_bin = 0", "UPDATE items SET amount = '9' WHERE id = " + id);
    }

    private int warnings() {
        return api.get(TASK + "warnings").json(200).size();
    }

    private String document(int id) {
        return search.request("POST", "/" + name + "/_mget", "{\"ids\": [\"" + id + "\"]}");
    }

    private void sql(String... statements) {
        mysql.execute(
                Stream.concat(Stream.of("USE " + name), Stream.of(statements)).toArray(String[]::new));
    }
}
