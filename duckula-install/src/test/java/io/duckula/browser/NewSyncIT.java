package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import io.duckula.common.spec.Kind;
import io.duckula.e2e.Duckula;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guided flow, by someone who has only the addresses of a MySQL and an Elasticsearch. */
class NewSyncIT {

    private static final String HTML = "<img src=x onerror=alert(1)>";

    private final MysqlServer mysql = SharedServers.mysql();
    private final SearchServer search = SharedServers.search();
    private final String name = SharedServers.uniqueName("people");
    private ConsoleRig rig;

    @Test
    void leadsFromAnEmptyInstallationToAVerifiedJoinIndex(@TempDir Path folder) {
        Assumptions.assumeTrue(search.build().hasJoins(), "This build has no join field");
        rig = ConsoleRig.emptied();
        mysql.execute(
                "CREATE DATABASE " + name,
                "USE " + name,
                "CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(20))",
                "CREATE TABLE addresses (id INT PRIMARY KEY, owner INT, city VARCHAR(20),"
                        + " FOREIGN KEY (owner) REFERENCES " + name + " (id))",
                "CREATE TABLE `" + HTML + "` (note TEXT)",
                "INSERT INTO " + name + " VALUES (1, 'Ada'), (2, 'Bo')",
                "INSERT INTO addresses VALUES (10, 1, 'Oslo')");

        try (Tab tab = Chromium.operator(rig, Chromium.ENGLISH)) {
            Page page = tab.open("").page();
            tab.link("New sync").first().click();
            addTheSource(tab.settled());
            tickTheTables(tab);

            page.fill("[name=id]", "search");
            page.fill("[name=url]", search.url());
            tab.screenshot("sync-3").button("Continue").click();

            assertThat(page.locator("#name")).hasValue(name);
            assertThat(page.locator("select[name^='sync.key']")).hasValue("owner");
            assertThat(page.locator("tr:has-text('tams_relations')")).containsText("join");
            assertThat(page.locator("#passed")).containsText("captures 2 tables");
            assertThat(search.request("GET", "/_cat/indices", "")).doesNotContain(name);
            aStrangersIndexIsNotWrittenTo(tab);
            tab.settled().screenshot("sync-4").button("Start the sync").click();

            assertThat(page.locator("#step-5")).isVisible();
            assertThat(page.locator(".notices .error").count()).as(tab.text()).isZero();
            tab.settled().screenshot("sync-5");
        }
        mysql.execute("INSERT INTO " + name + ".addresses VALUES (11, 2, 'Rome')");

        await().atMost(ConsoleRig.PATIENCE).untilAsserted(() -> {
            assertThat(parentsIn("Oslo")).contains("Ada").doesNotContain("\"Bo\"");
            assertThat(parentsIn("Rome")).contains("\"Bo\"").doesNotContain("Ada");
        });
        try (Duckula duckula = rig.commandLine(folder)) {
            duckula.run("verify", "task", name).assertSuccess();
        }
    }

    /** Jobs outlive their console, so none may be left running. */
    @AfterEach
    void stopTheJobs() {
        if (rig != null) {
            rig.empty();
        }
    }

    /** The name is changed after the review, so only the start can notice. */
    private void aStrangersIndexIsNotWrittenTo(Tab tab) {
        String taken = name + "-taken";
        search.request("PUT", "/" + taken + "/_doc/1?refresh", "{\"owner\": \"a stranger\"}");

        tab.settled().page().fill("#name", taken);
        tab.button("Start the sync").click();

        assertThat(tab.page().locator(".notices .error")).containsText("[index-taken]");
        assertThat(rig.services().specs().keys(Kind.TASK)).isEmpty();
        tab.settled().screenshot("sync-taken").page().fill("#name", name);
    }

    private void addTheSource(Tab tab) {
        Page page = tab.page();
        page.fill("[name=id]", "shop");
        page.fill("[name=host]", mysql.address().toString());
        page.fill("[name=user]", "nobody");
        tab.button("Continue").click();
        assertThat(page.locator("#results .error").first()).containsText("nobody");
        tab.settled().screenshot("sync-1");

        page.fill("[name=user]", "root");
        page.press("[name=user]", "Enter");
        assertThat(page.locator("#step-2")).isFocused();
    }

    private void tickTheTables(Tab tab) {
        Page page = tab.page();
        page.selectOption("#database", name);
        assertThat(tab.settled().page().locator("#tables")).containsText(HTML);
        tab.button("Continue").click();
        assertThat(page.locator(".notices")).containsText("Tick at least one table.");

        page.locator("#tables").getByLabel(name).check();
        page.locator("#tables").getByLabel("addresses").check();
        tab.screenshot("sync-2").button("Continue").click();
        assertThat(page.locator("#step-3")).isFocused();
        tab.button("Back").click();
        assertThat(page.locator("#tables :checked")).hasCount(2);
        tab.button("Continue").click();
        assertThat(page.locator("#step-3")).isFocused();
    }

    private String parentsIn(String city) {
        return search.request("POST", "/" + name + "/_search", """
                {"query": {"has_child": {"type": "addresses:owner", "query": {"term": {"city": "%s"}}}}}
                """.formatted(city));
    }
}
