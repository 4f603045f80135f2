package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.browser.Chromium.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Page;
import io.duckula.e2e.api.Client;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class BinlogsIT {
    private static final String BINLOGS = "api/v1/instances/shop/binlogs";

    private final MysqlServer mysql = SharedServers.mysql();
    private final String name = SharedServers.uniqueName("missed");
    private final ConsoleRig rig = ConsoleRig.emptied();
    private final Client api = rig.program(Role.OPERATOR);
    private String file;

    @BeforeEach
    void writeAFile() {
        mysql.execute(
                "CREATE DATABASE " + name,
                "USE " + name,
                "CREATE TABLE t (id INT PRIMARY KEY, note TEXT)",
                "CREATE TABLE copy LIKE t",
                "FLUSH BINARY LOGS");
        file = mysql.position().split(":")[0];
        mysql.execute(
                "INSERT INTO " + name + ".t VALUES (1, 'a missed row'), (2, REPEAT('x', 60000))", "FLUSH BINARY LOGS");
        rig.apply("""
                {kind: instance, id: shop, host: '%1$s', user: root}
                ---
                {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://%1$s', user: root}
                ---
                {kind: task, id: t, instance: shop, middleware: m, rules: "%2$s`t`{'dbtb':'%2$s.copy'}"}
                """.formatted(mysql.address(), name));
    }

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    @Test
    void anOperatorDownloadsAFileAndReplaysIt() throws IOException {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("specs/instance").page();
            page.onDialog(Dialog::accept);
            tab.link("Binlog files").click();

            Download download = page.waitForDownload(() -> page.click("button[value='" + file + "']"));
            assertThat(download.suggestedFilename()).isEqualTo(file);
            assertThat(download.path())
                    .hasSameBinaryContentAs(mysql.binlogFolder().resolve(file));

            tab.settled().button("Replay").click();
            assertThat(page.locator("#news")).containsText("No file is chosen.");
            page.getByLabel(file).check();
            tab.button("Replay").click();
            assertThat(page.locator("#replays tr")).containsText("Finished");
            assertThat(mysql.queryLong("SELECT COUNT(*) FROM " + name + ".copy"))
                    .isEqualTo(2);
            tab.screenshot("binlogs-replayed").link("replay-1").click();
            tab.settled().screenshot("offline");
        }
        Path copies = rig.services().installation().data().resolve("replays/replay-1");
        assertThat(copies.resolve(file)).exists();
        rig.empty();
        assertThat(copies).doesNotExist();
    }

    @Test
    void theApiDoesTheSameAndRefusesWhatCannotWork() {
        String replay = "{\"task\": \"t\", \"files\": [\"" + file + "\"]}";

        assertThat(api.get(BINLOGS).json(200).findValuesAsText("name")).contains(file);
        assertThat(api.send("POST", BINLOGS + "/" + file + "/download").body()).contains("a missed row");
        assertThat(api.send("POST", BINLOGS + "/absent.000001/download").status())
                .isEqualTo(400);
        assertThat(refusal(replay.replace(file, "../" + file))).contains("has no binlog file");
        assertThat(refusal(replay.replace("}", ", \"from\": \"soon\"}"))).contains("soon");

        rig.apply("{kind: server, id: far, host: 127.0.0.1, port: " + Ports.free() + ", user: u, password: p}");
        assertThat(refusal(replay)).contains("not among the servers");

        rig.apply("{kind: server, id: here, type: local}");
        assertThat(api.finish(BINLOGS + "/replay", replay)).contains("offline/replay-1 is started");
        assertThat(api.get("api/v1/offline-jobs/replay-1")
                        .json(200)
                        .at("/runOn/0")
                        .asText())
                .isEqualTo("here");
    }

    private String refusal(String replay) {
        return api.send("POST", BINLOGS + "/replay", replay).json(400).toString();
    }
}
