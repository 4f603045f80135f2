package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.browser.Chromium.ENGLISH;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import io.duckula.common.spec.Kind;
import io.duckula.e2e.api.Client;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Role;
import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.SshServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plugins, servers, long lists, and a proxy in front. */
@Tag("long")
class AdministeringIT {
    private final ConsoleRig rig = ConsoleRig.emptied();
    private final Client api = rig.program(Role.OPERATOR);

    /** What is uploaded. */
    public static final class Format implements SerializerPlugin {
        @Override
        public String name() {
            return "uploaded-format";
        }

        @Override
        public int apiVersion() {
            return API_VERSION;
        }

        @Override
        public Serializer create(Options options, PluginContext context) {
            throw new UnsupportedOperationException("It is only ever listed");
        }
    }

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    @Test
    void aPluginIsUploadedUnlessItIsTooLargeOrLeavesItsFolder() throws IOException {
        Path data = rig.services().installation().data();
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("specs/plugin").page();
            upload(tab, "mine", new byte[(1 << 20) + 1]);
            assertThat((String) page.locator("#upload-file").evaluate("input => input.validationMessage"))
                    .contains("1 MiB");

            upload(tab, "mine", tar("../../../escaped.jar"));
            assertThat(page.locator("#news .error")).containsText("escaped.jar");
            upload(tab, "../escaped", jar());
            assertThat(page.locator("#news .error")).containsText("../escaped");
            assertThat(rig.services().specs().keys(Kind.PLUGIN)).isEmpty();

            upload(tab, "mine", jar());
            assertThat(page.locator("#news")).containsText("mine is installed");
            assertThat(page.locator("tr:has-text('uploaded-format')")).containsText("mine");
            tab.screenshot("plugin-uploaded");
        }
        api.send("PUT", "api/v1/plugins/mine/archive", HttpRequest.BodyPublishers.ofByteArray(tar("mine.jar")))
                .json(200);
        assertThat(data.resolve("plugins/mine/mine.jar")).exists();
        assertThat(data).isDirectoryNotContaining("glob:**escaped*");
        assertThat(data.resolve("plugins")).isDirectoryNotContaining("glob:**escaped*");
    }

    @Test
    void longListsArePagedAndSearchedAndTroubledJobsComeFirst() {
        rig.apply("""
                {kind: instance, id: gone, host: 127.0.0.1, port: %1$d, user: u}
                ---
                {kind: middleware, id: bus, type: kafka, url: '127.0.0.1:%1$d'}
                ---
                {kind: server, id: only, type: local}
                """.formatted(Ports.free())
                + IntStream.rangeClosed(10, 64)
                        .mapToObj(n ->
                                "---\n{kind: task, id: t%d, instance: gone, middleware: bus, rules: \"shop`table%<d`{'topic':'t'}\"}\n"
                                        .formatted(n))
                        .collect(Collectors.joining()));
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("specs/server").page();
            page.onDialog(Dialog::accept);
            tab.button("Drain").click();
            assertThat(page.locator("#fleet")).containsText("Drained");
            api.send("POST", "api/v1/tasks/t64/start");

            assertThat(tab.open("").page().locator("#flows tbody").first()).containsText("server/only is drained");
            assertThat(page.locator("#flows tbody").first()).containsText("t64");
            assertThat(page.locator("#flows tbody")).hasCount(50);
            tab.link("Next").click();
            assertThat(page.locator("#flows tbody")).hasCount(5);
            tab.screenshot("overview-paged").page().fill("[name=q]", "SHOP.table33");
            page.press("[name=q]", "Enter");
            assertThat(page.locator("#flows .job a")).hasText(new String[] {"t33"});
            tab.open("job/task/t64").screenshot("job-error").button("Stop").click();
            assertThat(page.locator("#state")).hasText("Stopped");

            tab.open("specs/task").link("Next").click();
            assertThat(page.locator("tbody th")).hasText(new String[] {"t60", "t61", "t62", "t63", "t64"});

            tab.open("specs/server")
                    .screenshot("server-drained")
                    .button("Take jobs again")
                    .click();
            assertThat(page.locator("#fleet")).not().containsText("Drained");
        }
        assertThat(api.send("POST", "api/v1/servers/only/drain").status()).isEqualTo(202);
        assertThat(api.get("api/v1/fleet").json(200).at("/0/drained").asBoolean())
                .isTrue();
        assertThat(api.send("POST", "api/v1/servers/only/undrain").status()).isEqualTo(204);
        assertThat(api.finish("api/v1/servers/only/initialise", "")).isNotEqualTo("[]");
    }

    @Test
    void aServerIsInitialisedOverSsh() {
        try (SshServer ssh = SshServer.start();
                Tab tab = Chromium.operator(rig, ENGLISH)) {
            rig.apply("{kind: server, id: far, %s, javaHome: '%s'}"
                    .formatted(ssh.members(), System.getProperty("java.home")));
            Page page = tab.open("specs/server").page();
            assertThat(page.locator("#fleet")).containsText("Unhealthy");

            tab.screenshot("server-new").button("Initialise").click();

            assertThat(page.locator(".run .badge")).hasText("Finished");
            assertThat(page.locator("#fleet .badge.ok")).hasText("Healthy");
            tab.screenshot("server-initialised");
        }
    }

    @Test
    void behindAProxyTheCallersAddressAndSchemeCount() {
        rig.services().users().create("remote", Role.OPERATOR, ConsoleRig.PASSWORD);
        Client proxy = rig.anonymous()
                .with("X-Forwarded-For", "192.0.2.7")
                .with("X-Forwarded-Proto", "https")
                .with("X-Forwarded-Host", "ops.invalid");

        String cookie = proxy.logIn("remote", ConsoleRig.PASSWORD).header("Set-Cookie");

        assertThat(cookie).contains("Secure");
        assertThat(rig.services().audit().latest(1))
                .map(AuditLog.Entry::address)
                .containsExactly("192.0.2.7");
        rig.apply("{kind: instance, id: i, host: 127.0.0.1, port: " + Ports.free() + ", user: u}");
        Client loggedIn = proxy.with("Cookie", cookie.split(";")[0]).withCsrf();
        assertThat(loggedIn.form("binlogs:download?t:ac=i", "name", "binlog.000001")
                        .header("Location"))
                .isIn("/binlogs/i", "https://ops.invalid/binlogs/i");
        await().atMost(PATIENCE)
                .until(() -> rig.services().audit().latest(1).get(0).status() == 400);
    }

    @Test
    void buttonsThatChangeNothingLeaveNoAuditEntry() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            List<AuditLog.Entry> before = rig.services().audit().latest(1);

            tab.open("edit/task").button("Add a rule").click();
            tab.settled().open("edit/middleware").page().selectOption("[name=type]", "jdbc");
            tab.settled().open("audit");

            assertThat(rig.services().audit().latest(1)).isEqualTo(before);
        }
    }

    private static void upload(Tab tab, String id, byte[] content) {
        tab.settled().page().fill("#upload-id", id);
        tab.page().setInputFiles("#upload-file", new FilePayload("upload", "application/octet-stream", content));
        tab.button("Upload").click();
    }

    private static byte[] jar() throws IOException {
        String ownClass = Format.class.getName().replace('.', '/') + ".class";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes);
                InputStream code = Format.class.getResourceAsStream("/" + ownClass)) {
            jar.putNextEntry(new ZipEntry(ownClass));
            code.transferTo(jar);
            jar.putNextEntry(new ZipEntry("META-INF/services/" + Plugin.class.getName()));
            jar.write(Format.class.getName().getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] tar(String nameOfTheJar) throws IOException {
        byte[] jar = jar();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            TarArchiveEntry entry = new TarArchiveEntry(nameOfTheJar);
            entry.setSize(jar.length);
            tar.putArchiveEntry(entry);
            tar.write(jar);
            tar.closeArchiveEntry();
        }
        return bytes.toByteArray();
    }
}
