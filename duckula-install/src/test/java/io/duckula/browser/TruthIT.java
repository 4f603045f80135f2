package io.duckula.browser;

import static io.duckula.browser.Chromium.CHINESE;
import static io.duckula.browser.Chromium.ENGLISH;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.FormData;
import com.microsoft.playwright.options.RequestOptions;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.e2e.api.Client;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.engine.SpecText;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.SshServer;
import io.duckula.sandbox.testing.SharedServers;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The pages say what is so, lead to the cure, and keep what was typed. */
@Tag("long")
class TruthIT {
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "t");

    private final ConsoleRig rig = ConsoleRig.emptied();
    private final Client api = rig.program(Role.OPERATOR);
    private final MysqlServer mysql = SharedServers.mysql();
    private final String name = SharedServers.uniqueName("truth");

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    private void apply(String yaml) {
        rig.services()
                .engine()
                .apply()
                .withoutPreflight()
                .run(List.of(new SpecText("test", yaml.replace("NAME", name).replace("HOST", mysql.address()))), false);
    }

    private void declare(String user) {
        mysql.execute(
                "CREATE DATABASE IF NOT EXISTS " + name,
                "CREATE DATABASE IF NOT EXISTS " + name + "_copy",
                "CREATE TABLE IF NOT EXISTS " + name + ".t (id INT PRIMARY KEY, note VARCHAR(9))");
        apply("""
            - {kind: instance, id: i, host: 'HOST', user: %s, timeZone: UTC}
            - {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://HOST/NAME_copy', user: root}
            - {kind: task, id: t, instance: i, middleware: m, onBadRow: deadLetter, rules: 'NAME`t`{}'}
            """.formatted(user));
    }

    @Test
    void aFailureItsLogItsLettersAndOneRow() {
        declare("nobody");
        mysql.execute(
                "CREATE TABLE " + name + "_copy.t (id INT PRIMARY KEY, note VARCHAR(9) CHECK (note <> 'bad'))",
                "INSERT INTO " + name + ".t VALUES (1, 'bad')");
        try (Tab tab = Chromium.operator(rig, ENGLISH);
                Tab chinese = Chromium.operator(rig, CHINESE)) {
            Page page = tab.open("job/task/t").page();
            page.onDialog(Dialog::accept);
            tab.button("Start").click();
            PlaywrightAssertions.assertThat(page.locator("#state")).hasText("Failed");
            assertThat(page.locator("#news").innerText()).isBlank();
            assertThat(chinese.open("job/task/t").screenshot("failed-zh").text())
                    .contains("MySQL 拒绝登录", "[mysql-login]");
            await().atMost(PATIENCE)
                    .until(() -> rig.services().fleet().log(TASK, 2).contains("mysql-login"));
            assertThat(tab.open("job/task/t?tab=log").screenshot("log").text()).contains("mysql-login");

            declare("root");
            tab.open("job/task/t?tab=letters");
            PlaywrightAssertions.assertThat(page.locator("#letters tbody tr")).hasCount(1);
            rig.services()
                    .engine()
                    .job(TASK)
                    .warn(
                            "truncate:" + name + ".t",
                            "It was emptied.",
                            "Run `duckula resync ID`, or set `onDrift: keep`.");
            mysql.execute("INSERT INTO " + name + ".t VALUES (2, 'bad'), (3, 'good')");
            PlaywrightAssertions.assertThat(page.locator("#letters tbody tr")).hasCount(2);
            assertThat(tab.screenshot("letters").text())
                    .contains("Run Resync, or set onDrift: keep.")
                    .doesNotContain("`duckula");
            assertThat(tab.link("Resync").getAttribute("href")).endsWith("/job/task/t?tab=verify");
            PlaywrightAssertions.assertThat(chinese.open("").page().locator("#flows"))
                    .containsText("源表已被清空");
            chinese.screenshot("overview-zh").open("job/task/t?tab=letters").screenshot("letters-zh");

            assertRowsCanBeLookedUp(tab, chinese);
            assertThat(api.get("api/v1/tasks/t/status")
                            .json(200)
                            .at("/plan/server")
                            .asText())
                    .isEqualTo("local");
            assertThat(api.send("PUT", "api/v1/tasks/t/position", "{\"position\": \"now\"}")
                            .status())
                    .isEqualTo(409);

            rig.services().fleet().drain("local", true);
            PlaywrightAssertions.assertThat(tab.open("job/task/t").page().locator("#troubles"))
                    .containsText("It stays on the server local");
            tab.screenshot("job-drained").link("i").click();
            assertThat(tab.settled().page().url()).endsWith("/edit/instance/i");
            assertThat(api.send("POST", "api/v1/servers/local/undrain").status())
                    .isEqualTo(204);
            tab.open("specs/server").screenshot("servers");
            assertThat(tab.open("audit").screenshot("audit").text())
                    .contains("start task/t")
                    .doesNotContain("job:start");
        }
    }

    private void assertRowsCanBeLookedUp(Tab tab, Tab chinese) {
        Page page = tab.page();
        tab.open("job/task/t?tab=row");
        page.fill("#table", "t");
        page.fill("#key", "2");
        tab.button("Look up").click();
        PlaywrightAssertions.assertThat(page.locator("#row"))
                .containsText(Pattern.compile("It has the row.*Missing.*Dead letter.*jdbc-bad-row", Pattern.DOTALL));
        tab.screenshot("row");
        mysql.execute("UPDATE " + name + "_copy.t SET note = 'edited' WHERE id = 3");
        assertThat(chinese.open("job/task/t?tab=row&table=t&key=3")
                        .screenshot("row-zh")
                        .text())
                .contains("不一致", "edited");
        assertThat(api.send("POST", "api/v1/tasks/t/row", "{\"table\": \"t\", \"key\": [3]}")
                        .json(200)
                        .get("target")
                        .asText())
                .isEqualTo("different");
        assertThat(rig.program(Role.VIEWER)
                        .send("POST", "api/v1/tasks/t/row", "{}")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void aRefusedFormKeepsItsInputEvenOnceItsLoginHasEnded() {
        declare("root");
        rig.services().users().create(name, Role.OPERATOR, ConsoleRig.PASSWORD);
        try (Tab tab = Chromium.visitor(rig.address(), ENGLISH)) {
            Page page = tab.page();
            page.onDialog(Dialog::accept);
            for (int attempt = 0; attempt < 6; attempt++) {
                rig.anonymous().logIn(name, "wrong");
            }
            tab.logIn(name, ConsoleRig.PASSWORD);
            assertThat(page.inputValue("#user")).isEqualTo(name);
            assertThat(tab.text()).contains("too many attempts");
            rig.services().users().setPassword(name, ConsoleRig.PASSWORD);
            tab.logIn(name, ConsoleRig.PASSWORD).open("users");

            page.fill("#new-token", "not allowed");
            page.selectOption("#token-role", "operator");
            page.selectOption("#token-days", "365");
            tab.button("Create token").click();
            PlaywrightAssertions.assertThat(page.locator("#token-fault")).containsText("The name is not allowed.");
            assertThat(Stream.of("#new-token", "#token-role", "#token-days").map(page::inputValue))
                    .containsExactly("not allowed", "operator", "365");
            assertThat(page.locator("button[name=role]:not([data-confirm])").count())
                    .isZero();

            tab.open("job/task/t?tab=position").page().fill("#position", "soon");
            tab.button("Move").click();
            PlaywrightAssertions.assertThat(page.locator("#news .error")).isVisible();
            PlaywrightAssertions.assertThat(page.locator("#position")).hasValue("soon");

            tab.open("edit/instance/i").page().fill("[name=user]", "typed");
            page.context().clearCookies();
            tab.button("Save").click();
            PlaywrightAssertions.assertThat(page.locator("#complaint")).containsText("Your login has ended");
            tab.screenshot("login-ended");
            page.context()
                    .request()
                    .post(
                            rig.address() + "login",
                            RequestOptions.create()
                                    .setForm(FormData.create().set("user", name).set("password", ConsoleRig.PASSWORD)));
            tab.button("Save").click();
            PlaywrightAssertions.assertThat(page.locator("#news")).containsText("i is saved");
            assertThat(rig.services()
                            .specs()
                            .document(new SpecKey(Kind.INSTANCE, "i"))
                            .members())
                    .containsEntry("user", "typed");

            apply("{kind: instance, id: gone, host: 'HOST', user: u, password: hunter2}");
            tab.open("edit/instance/gone");
            rig.services().engine().delete(new SpecKey(Kind.INSTANCE, "gone"));
            for (int attempt = 0; attempt < 2; attempt++) {
                page.click("#save");
                PlaywrightAssertions.assertThat(tab.settled().page().locator("#input-password-notes"))
                        .containsText("has been deleted");
            }
            assertThat(rig.services().specs().keys(Kind.INSTANCE)).hasSize(1);

            tab.open("account");
            Stream.of("#current", "#password", "#repeat").forEach(field -> page.fill(field, "not the password"));
            page.press("#repeat", "Enter");
            PlaywrightAssertions.assertThat(page.locator("#current-fault")).isVisible();
            assertThat(rig.services().audit().latest(30))
                    .anyMatch(entry -> entry.status() == 429)
                    .anyMatch(entry -> entry.status() == 400 && entry.detail().contains("their own password: wrong"));
        }
    }

    @Test
    void theYamlPageTheFormsAndTheServersSayWhatMatters() {
        declare("root");
        try (Tab tab = Chromium.operator(rig, ENGLISH);
                SshServer ssh = SshServer.start()) {
            Page page = tab.open("yaml/all").page();
            page.fill("#yaml", page.inputValue("#yaml") + "remark: new\n");
            page.click("#check");
            PlaywrightAssertions.assertThat(page.locator("#results")).containsText("Specs that stay unchanged: 2.");
            assertThat(page.locator("#results h3").count()).isOne();
            tab.screenshot("yaml").page().fill("#yaml", "kind: task\nid: x\nsize: 1");
            page.click("#check");
            PlaywrightAssertions.assertThat(page.locator("#results")).containsText("Line 3: task/x: ");
            assertThat(tab.open("edit/consumer")
                            .page()
                            .locator("[name=source] option")
                            .count())
                    .isOne();

            tab.open("edit/server").page().fill("[name=id]", "box");
            Map.of("host", ssh.address(), "user", SshServer.USER, "password", ssh.password(), "hostKey", ssh.hostKey())
                    .forEach((field, value) -> page.fill("[name=" + field + "]", value));
            page.click("#test");
            PlaywrightAssertions.assertThat(page.locator("#results")).containsText("The login works");
            assertThat(page.locator("#results .error").count()).isZero();

            String refusing = "{kind: server, id: box, host: '127.0.0.1:" + Ports.free() + "', user: u, password: p}";
            SpecKey box = new SpecKey(Kind.SERVER, "box");
            apply(refusing);
            rig.services().runs().initialise("box");
            await().atMost(PATIENCE)
                    .until(() -> !rig.services().runs().latest(box).get(0).unfinished());
            assertThat(rig.services().audit().latest(3))
                    .anyMatch(entry ->
                            entry.status() == 500 && entry.detail().startsWith("initialise of server/box failed"));
            rig.services().engine().delete(box);
            apply(refusing);
            assertThat(rig.services().runs().latest(box)).isEmpty();
        }
    }

    @Test
    void theGuidedFlowSuitsAnEmptyDatabaseGoesBackAndStopsAtAKeylessTable() {
        declare("root");
        mysql.execute("CREATE TABLE " + name + ".keyless (note TEXT)");
        apply("{kind: middleware, id: search, type: elasticsearch, url: '"
                + SharedServers.search().url() + "'}");
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("newsync").page();
            tab.button("Continue").click();
            page.selectOption("#database", name);
            tab.settled().page().locator("#tables input").all().forEach(Locator::check);
            tab.button("Continue").click();
            page.check("[name='sync.middleware'][value=search]");
            tab.screenshot("sync-target").button("Continue").click();
            PlaywrightAssertions.assertThat(page.locator("#results .error").first())
                    .containsText("keyless");

            page.evaluate("history.back()");
            PlaywrightAssertions.assertThat(page.locator("#step-3")).isVisible();
            tab.settled().page().evaluate("history.back()");
            PlaywrightAssertions.assertThat(page.locator("#tables input:checked"))
                    .hasCount(2);
            page.locator("#tables").getByLabel("keyless").uncheck();
            tab.settled().button("Continue").click();
            page.check("#adding");
            page.selectOption("[name=type]", "jdbc");
            tab.settled();
            Map.of("id", "empty", "url", SharedServers.postgres().url(), "user", "postgres")
                    .forEach((field, value) -> page.fill("[name=" + field + "]", value));
            tab.button("Continue").click();
            PlaywrightAssertions.assertThat(page.locator("#step-4")).isVisible();
            assertThat(page.locator(".notices .error").count()).as(tab.text()).isZero();
        }
    }
}
