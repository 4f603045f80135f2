package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An operator watches a task, rewinds it and repairs its index. The console's scheduler runs the task. */
@Tag("long")
class WatchingIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @Test
    void watchesRewindsAndRepairs() {
        ConsoleRig rig = ConsoleRig.emptied();
        MysqlServer mysql = SharedServers.mysql();
        SearchServer search = SharedServers.search();
        mysql.execute("CREATE DATABASE watched", "CREATE TABLE watched.orders (id INT PRIMARY KEY)");
        rig.apply("""
                {kind: instance, id: shop, host: '%s', user: root}
                ---
                {kind: middleware, id: search, type: elasticsearch, url: '%s'}
                ---
                {kind: index, id: watched, middleware: search, instance: shop, table: watched.orders, replicas: 0}
                ---
                {kind: task, id: orders, instance: shop, middleware: search, remark: '%s',
                 rules: "watched`orders`{'index':'watched'}"}
                ---
                {kind: dump, id: orders-full, task: orders}
                """.formatted(mysql.address(), search.url(), MARKUP));
        try (Tab tab = Chromium.operator(rig, Chromium.ENGLISH)) {
            Page page = tab.page();
            page.onDialog(Dialog::accept);
            tab.open("job/task/orders").button("Start").click();
            assertThat(page.locator("#state")).hasText("Running");
            tab.open("");
            assertThat(page.locator("#flows")).containsText("Running");
            assertThat(page.locator("#flows")).containsText(MARKUP);
            mysql.execute("INSERT INTO watched.orders VALUES (1), (2), (3)");
            tab.screenshot("overview").open("job/task/orders");
            Assertions.assertThat(tab.text()).contains("Changes by table");
            assertThat(page.locator("#details tr")).containsText("watched.orders3");
            tab.screenshot("job");
            visitTheRest(tab);
            repair(tab, search);

            tab.open("job/task/orders?tab=position").button("Stop").click();
            awaitStopped(rig);
            tab.button("Rewind").last().click();
            assertThat(page.locator("#news")).containsText("will read on from");
            tab.screenshot("job-rewound").button("Start").click();
            assertThat(page.locator("#state")).hasText("Running");
            tab.open("job/task/orders");
            assertThat(page.locator("#state")).hasText("Running");
            assertThat(page.locator("#details tr")).containsText("watched.orders3");
            tab.button("Stop").click();
            awaitStopped(rig);
        }
        try (Tab tab = Chromium.operator(rig, Chromium.CHINESE)) {
            Assertions.assertThat(tab.open("").text()).contains("总览");
            Assertions.assertThat(tab.open("job/task/orders")
                            .screenshot("job-chinese")
                            .text())
                    .contains("各表变更数");
            visitTheRest(tab);
        }
    }

    private static void awaitStopped(ConsoleRig rig) {
        await().atMost(ConsoleRig.PATIENCE)
                .until(() -> !rig.services().specs().isRunning(new SpecKey(Kind.TASK, "orders")));
    }

    private static void visitTheRest(Tab tab) {
        String language = tab.page().getAttribute("html", "lang");
        for (String part : List.of("position", "schema", "verify", "letters", "log")) {
            tab.open("job/task/orders?tab=" + part).screenshot(language + "-job-" + part);
            Assertions.assertThat(tab.page().locator(".tabs").count()).as(part).isOne();
        }
        Assertions.assertThat(tab.open("binlogs/shop")
                        .screenshot(language + "-binlogs")
                        .text())
                .contains(".000001");
    }

    private static void repair(Tab tab, SearchServer search) {
        search.request(
                "DELETE",
                "/watched/_doc/2?refresh=true&version_type=external_gte&version=" + versionOfSecond(search),
                "");
        tab.open("job/dump/orders-full?tab=verify").button("Verify").click();
        assertThat(tab.page().locator("#verifies")).containsText("Differs");
        assertThat(tab.page().locator(".run .badge").first()).hasText("Finished");
        tab.button("Repair").click();
        assertThat(tab.page().locator("#verifies")).containsText("Repaired");
        tab.screenshot("job-repaired");
        Assertions.assertThat(search.request("GET", "/watched/_doc/2", "")).contains("\"found\":true");
    }

    private static String versionOfSecond(SearchServer search) {
        return search.request("GET", "/watched/_doc/2", "").replaceFirst("(?s).*\"_version\":(\\d+).*", "$1");
    }
}
