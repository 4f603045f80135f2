package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.browser.Chromium.CHINESE;
import static io.duckula.browser.Chromium.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.sandbox.ZookeeperServer;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A console with nothing in it, whose ZooKeeper then goes away and comes back. */
@Tag("long")
class OutageIT {
    @Test
    void pagesSayThatZooKeeperIsDownAndComeBackByThemselves(@TempDir Path data) {
        try (ZookeeperServer zooKeeper = ZookeeperServer.start();
                ConsoleRig rig = new ConsoleRig(data, zooKeeper, Map.of());
                Tab stranger = Chromium.visitor(rig.address(), CHINESE);
                Tab tab = Chromium.operator(rig, ENGLISH)) {
            assertThat(stranger.logIn("otto", "wrong")
                            .screenshot("login-chinese")
                            .text())
                    .contains("密码");
            Page page = tab.open("").page();
            assertThat(page.locator("#flows")).containsText("Nothing is syncing yet");
            tab.screenshot("overview-empty");

            zooKeeper.kill();
            assertThat(page.locator("#outage")).containsText("ZooKeeper");
            assertThat(tab.screenshot("outage-overview").open("specs/task").text())
                    .contains("ZooKeeper does not answer.");
            tab.screenshot("outage-page");

            zooKeeper.restart();
            assertThat(page.locator("h1")).hasText("Tasks");
        }
    }
}
