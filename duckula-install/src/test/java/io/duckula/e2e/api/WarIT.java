package io.duckula.e2e.api;

import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import io.duckula.browser.Chromium;
import io.duckula.browser.Tab;
import io.duckula.e2e.Duckula;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.testing.SharedServers;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged WAR in a Tomcat of its own, which has none of our classes, under a context path. */
class WarIT {
    private static final String PASSWORD = "correct horse";

    private static Process tomcat;
    private static Path log;
    private static URI address;
    private static Client browser;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        int port = Ports.free();
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*/(tomcat-[^/]*\\.jar|test-classes)"))
                .collect(Collectors.joining(File.pathSeparator));
        log = folder.resolve("tomcat.log");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx256m",
                        "-cp",
                        classPath,
                        TomcatMain.class.getName(),
                        Duckula.HOME.resolveSibling("duckula-ops.war").toString(),
                        folder.toString(),
                        Integer.toString(port))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "DUCKULA_HOME", Duckula.HOME.toString(),
                        "DUCKULA_DATA", folder.resolve("data").toString(),
                        "DUCKULA_JAVA_OPTS", "-XX:TieredStopAtLevel=1",
                        "DUCKULA_CONSOLE_FIRST_PASSWORD", PASSWORD,
                        "DUCKULA_ZK_AUTH", "duckula:zk-s3cret",
                        "zk", SharedServers.zookeeper().address(),
                        "rootpath", SharedServers.uniqueName("/war")));
        tomcat = builder.start();
        await().atMost(PATIENCE)
                .until(() -> !tomcat.isAlive() || Files.readString(log).contains("Tomcat has started."));
        address = URI.create("http://127.0.0.1:" + port + "/ops/");
        browser = new Client(address);
        assertThat(browser.logIn("admin", PASSWORD).header("Location"))
                .as(Files.readString(log))
                .isEqualTo("/ops/");
    }

    @AfterAll
    static void stop() throws IOException, InterruptedException {
        if (tomcat == null) {
            return;
        }
        try {
            tomcat.getOutputStream().close();
            assertThat(tomcat.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("Tomcat ends, so no thread is left")
                    .isTrue();
            assertThat(Files.readString(log)).doesNotContain("zk-s3cret", "correct horse");
        } finally {
            tomcat.descendants().forEach(ProcessHandle::destroyForcibly);
            tomcat.destroyForcibly();
        }
    }

    @Test
    void servesThePagesWithTheirAssetsBehindTheSameGuard() {
        Client stranger = new Client(address);
        assertThat(stranger.get("").header("Location")).isEqualTo("/ops/login");
        assertThat(stranger.get("api/v1/tasks").status()).isEqualTo(401);
        assertThat(stranger.get("login").body()).contains("action=\"/ops/login\"");
        assertThat(browser.form("index:action").status()).isEqualTo(403);
        assertThat(browser.get("index:action").status()).isEqualTo(405);

        Client.Answer overview = browser.get("");

        assertThat(overview.status()).isEqualTo(200);
        List<String> assets = Pattern.compile("\"/ops/(assets/[^\"]+)\"")
                .matcher(overview.body())
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(assets)
                .isNotEmpty()
                .allSatisfy(asset ->
                        assertThat(stranger.get(asset).status()).as(asset).isEqualTo(200));
        assertThat(browser.get("api/v1/openapi.json")
                        .json(200)
                        .at("/servers/0/url")
                        .asText())
                .isEqualTo("/ops");
    }

    @Test
    void runsRewindsAndRepairsATaskThroughTheApi() {
        MysqlServer mysql = SharedServers.mysql();
        String source = SharedServers.uniqueName("source");
        String copy = SharedServers.uniqueName("copy");
        mysql.execute("CREATE DATABASE " + source, "CREATE TABLE " + source + ".t (id INT PRIMARY KEY)");
        String start = mysql.position();
        mysql.execute("INSERT INTO " + source + ".t VALUES (1), (2)");
        Client api = browser.withCsrf();
        api.send("POST", "api/v1/apply", """
                {kind: instance, id: i, hosts: ['%1$s'], user: root}
                ---
                {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://%1$s', user: root, createTables: true}
                ---
                {kind: task, id: t, instance: i, middleware: m, from: '%2$s', rules: "%3$s`t`{'dbtb':'%4$s.t'}"}
                ---
                {kind: dump, id: d, task: t}
                """.formatted(mysql.address(), start, source, copy))
                .json(200);
        assertThat(api.send("POST", "api/v1/instances/i/check")
                        .json(200)
                        .get("ok")
                        .asBoolean())
                .isTrue();

        assertThat(api.send("POST", "api/v1/tasks/t/start").status()).isEqualTo(202);
        try {
            eventually(() -> assertThat(api.get("api/v1/tasks/t/status")
                            .json(200)
                            .at("/counts/insert")
                            .asInt())
                    .isEqualTo(2));
            assertThat(api.get("api/v1/tasks/t/log").body()).contains("Reading MySQL");
            assertThat(api.send("PUT", "api/v1/tasks/t/position", "{\"position\": \"now\"}")
                            .status())
                    .isEqualTo(409);
        } finally {
            api.send("POST", "api/v1/tasks/t/stop");
            eventually(() -> assertThat(api.get("api/v1/tasks/t/status")
                            .json(200)
                            .get("state")
                            .asText())
                    .isEqualTo("stopped"));
        }

        eventually(() -> api.send("PUT", "api/v1/tasks/t/position", "{\"position\": \"" + start + "\"}")
                .json(200));
        assertThat(api.get("api/v1/tasks/t/position")
                        .json(200)
                        .at("/current/position")
                        .asText())
                .isEqualTo(start);
        assertThat(api.get("api/v1/tasks/t/schema/history")
                        .json(200)
                        .at("/0/defined/0/key/0")
                        .asText())
                .isEqualTo("id");

        mysql.execute("DELETE FROM " + copy + ".t WHERE id = 1");
        api.finish("api/v1/dumps/d/repair", "");
        assertThat(mysql.queryLong("SELECT COUNT(*) FROM " + copy + ".t")).isEqualTo(2);
        assertThat(api.get("metrics").body()).contains("duckula_", "\"t\"");
    }

    @Test
    void editsASpecInABrowser() {
        try (Tab tab = Chromium.visitor(address, Chromium.ENGLISH).logIn("admin", PASSWORD)) {
            Page page = tab.open("specs/instance").page();
            page.onDialog(Dialog::accept);
            tab.link("New instance").click();
            tab.settled().page().fill("[name=id]", "typed");
            page.fill("[name=host]", SharedServers.mysql().address().toString());
            page.fill("[name=user]", "root");
            tab.button("Save").click();
            page.locator("tr:has-text('typed')").getByText("Binlog files").click();
            page.waitForSelector("button[form=download]");
            tab.open("specs/instance").link("typed").click();
            tab.settled().button("Delete").click();
            page.waitForSelector("#news:has-text('typed is deleted.')");
            tab.link("Account · admin").click();
            assertThat(tab.settled().page().getAttribute("#editing form", "action"))
                    .isEqualTo("/ops/password");
        }
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(300)).untilAsserted(assertion);
    }
}
