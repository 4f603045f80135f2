package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Page;
import io.duckula.e2e.Duckula;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.PostgresServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guided flow from PostgreSQL, and what the console shows of the task's slot. */
@Tag("long")
class PostgresSyncIT {
    private final String name = SharedServers.uniqueName("books");
    private final ConsoleRig rig = ConsoleRig.emptied();

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    @Test
    void leadsToAnIndexAndWarnsOfTheLogThatAStoppedTaskHolds(@TempDir Path folder) {
        try (PostgresServer postgres = PostgresServer.start("max_slot_wal_keep_size=64MB");
                Tab tab = Chromium.operator(rig, Chromium.ENGLISH)) {
            postgres.execute(
                    "CREATE TABLE " + name + " (id int PRIMARY KEY, tags text[], sold boolean)",
                    "INSERT INTO " + name + " VALUES (1, '{old}', true)");
            sync(tab, postgres);
            postgres.execute("INSERT INTO " + name + " VALUES (2, '{new}', false)");
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(SharedServers.search().request("GET", "/" + name + "/_search", ""))
                            .contains("[\"old\"]", "[\"new\"]"));

            try (Duckula duckula = rig.commandLine(folder)) {
                duckula.run("stop", "task", name).assertSuccess();
                for (int file = 0; file < 3; file++) {
                    postgres.execute("UPDATE " + name + " SET sold = NOT sold", "SELECT pg_switch_wal()");
                }
                assertThat(duckula.run("status").stdout()).contains("is lost at 64 MB");
                ConsoleRig.awaitAlert(name + " retention firing");
                assertThat(rig.program(Role.VIEWER).get("metrics").body())
                        .containsPattern("(?m)^duckula_job_retained_bytes\\{.*} [1-9]");
                assertThat(tab.open("").page().locator("#flows")).containsText("is lost at 64 MB");
                tab.screenshot("postgres-overview").open("job/task/" + name).screenshot("postgres-job");
                assertThat(tab.text()).contains("Log that the source keeps for it");
                tab.open("job/task/" + name + "?tab=position").screenshot("postgres-position");

                duckula.run("delete", "task", name).assertSuccess();
            }
            assertThat(postgres.query("SELECT slot_name FROM pg_replication_slots"))
                    .isEmpty();
        }
    }

    private void sync(Tab tab, PostgresServer postgres) {
        Page page = tab.open("newsync").page();
        page.selectOption("[name=type]", "postgresql");
        tab.settled();
        Map.of("id", "billing", "host", postgres.address().toString(), "database", "postgres", "user", "postgres")
                .forEach((field, value) -> page.fill("[name=" + field + "]", value));
        tab.screenshot("postgres-sync-1").button("Continue").click();
        assertThat(page.locator("#step-2")).isFocused();
        page.selectOption("#database", "public");
        tab.settled().page().locator("#tables").getByLabel(name).check();
        tab.screenshot("postgres-sync-2").button("Continue").click();
        tab.settled().page().fill("[name=id]", "search");
        page.fill("[name=url]", SharedServers.search().url());
        tab.button("Continue").click();
        assertThat(page.locator("#passed")).containsText("captures 1 table");
        tab.settled().screenshot("postgres-sync-4").button("Start the sync").click();
        assertThat(page.locator("#step-5")).isVisible();
        assertThat(page.locator(".notices .error").count()).as(tab.text()).isZero();
    }
}
