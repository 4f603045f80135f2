package io.duckula.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.Installation;
import io.duckula.e2e.Duckula;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.SearchServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.local.LocalLauncher;
import io.duckula.scheduler.launch.local.OwnZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the quick start as it is written, but for the servers' addresses. */
class QuickStartIT {
    private static final Checkout.Text PAGE = Checkout.read(Checkout.ROOT.resolve("docs/quickstart.md"));

    @TempDir
    Path folder;

    private final SearchServer search = SharedServers.search();

    @Test
    void everyStepDoesWhatThePageSays() throws IOException {
        Installation installation = new Installation(Duckula.HOME, folder.resolve("data"));
        try (MysqlServer mysql = MysqlServer.start();
                Duckula shell = new Duckula(folder).defaultLogin().launcher(Path.of("/bin/sh"))) {
            shell.env("MYSQL_PWD", "Change-me-1").env("DUCKULA_CONSOLE_PORT", "0");
            Iterator<byte[]> sql = PAGE.blocks("sql").stream()
                    .map(block -> block.getBytes(UTF_8))
                    .iterator();
            Iterator<String> commands = PAGE.blocks("sh").stream()
                    .flatMap(block -> block.replace("\\\n", " ").lines())
                    .map(line -> "exec " + withAddresses(line, mysql))
                    .iterator();

            mysql.runScript("mysql", sql.next());
            Duckula.Running tail = shell.start("-c", commands.next()).awaitStderr("Reading M");
            mysql.runScript("mysql", sql.next());
            tail.awaitStdout("\"total\":\"2.00\"").sigterm();

            Duckula.Running console = shell.start("-c", commands.next()).awaitStdout("first-password");
            Files.writeString(
                    folder.resolve("shop.yaml"),
                    withAddresses(PAGE.blocks("yaml").get(0), mysql));
            for (String command : List.of("apply", "check instance", "check task", "start", "status")) {
                shell.run("-c", next(commands, command)).assertSuccess();
            }
            mysql.runScript("mysql", sql.next());
            String query = next(commands, "_search");
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(
                            () -> assertThat(shell.run("-c", query).stdout()).contains("Ada", "Bo"));

            shell.run("-c", next(commands, "verify")).assertSuccess();
            assertThat(shell.run("-c", next(commands, "DELETE")).stdout()).contains("deleted");
            assertThat(shell.run("-c", next(commands, "verify")).exitCode()).isEqualTo(3);
            shell.run("-c", next(commands, "--repair")).assertSuccess();
            assertThat(search.request("GET", "/customers/_doc/2", "")).contains("Bo");

            shell.run("-c", next(commands, "stop task")).assertSuccess();
            console.sigterm().assertSuccess();
            shell.run("-c", next(commands, "zookeeper stop")).assertSuccess();
            assertThat(Stream.of(sql, commands)).noneMatch(Iterator::hasNext);
        } finally {
            LocalLauncher.killAll(installation);
            new OwnZooKeeper(installation).stop();
        }
    }

    private static String next(Iterator<String> commands, String expected) {
        String command = commands.next();
        assertThat(command).contains(expected);
        return command;
    }

    private String withAddresses(String text, MysqlServer mysql) {
        return text.replace("./duckula", "'" + Duckula.HOME.resolve("bin/duckula") + "'")
                .replace("127.0.0.1:3306", mysql.address())
                .replace("host: 127.0.0.1", "host: " + mysql.address())
                .replace("http://127.0.0.1:9200", search.url());
    }
}
