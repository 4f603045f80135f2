package io.duckula.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.duckula.browser.Chromium.CHINESE;
import static io.duckula.browser.Chromium.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.FilePayload;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.TaskSpec;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.testing.SharedServers;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pages that list and edit specs, users and tokens, in a real browser. */
@Tag("long")
class EditingIT {

    private static final String HTML = "<img src=x onerror=alert(1)>";

    private static ConsoleRig rig;
    private static SpecStore specs;
    private static String database;

    @BeforeAll
    static void setTheScene() {
        rig = ConsoleRig.emptied();
        specs = rig.services().specs();
        database = SharedServers.uniqueName("shop");
        SharedServers.mysql()
                .execute(
                        "CREATE DATABASE " + database,
                        "USE " + database,
                        "CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(20), born DATE)",
                        "CREATE TABLE `" + HTML + "` (id INT PRIMARY KEY)",
                        "INSERT INTO `" + HTML + "` VALUES (1)",
                        "CREATE USER " + database + " IDENTIFIED BY 'hunter2'",
                        "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + database);
        rig.apply("""
                {kind: instance, id: shop, host: '%s', user: DB, password: hunter2}
                ---
                {kind: middleware, id: search, type: elasticsearch, url: '%s'}
                ---
                {kind: middleware, id: cache, type: redis, url: 'redis://127.0.0.1:1/0', password: hunter2}
                ---
                {kind: index, id: DB, middleware: search, instance: shop, table: DB.users, fields: {name: text}}
                ---
                {kind: task, id: users, instance: shop, middleware: search, rules: "DB`*`{'index':'DB'}", remark: '%s',
                 filters: [{table: DB.users, kind: regular, column: name, value: 'a.*'}]}
                ---
                {kind: dump, id: users-full, task: users}
                """.formatted(
                SharedServers.mysql().address(), SharedServers.search().url(), HTML).replace("DB", database));
    }

    @ParameterizedTest
    @ValueSource(strings = {ENGLISH, CHINESE})
    void everyPageRendersWithoutAScriptErrorAMissingMessageOrASecret(String language) {
        List<String> paths = new ArrayList<>(List.of(
                "edit/instance/shop",
                "edit/middleware/cache",
                "edit/index/" + database,
                "edit/task/users",
                "yaml/all",
                "liveindex/" + database,
                "newsync",
                "users",
                "audit",
                "account"));
        for (Kind kind : Kind.values()) {
            paths.addAll(List.of("specs/" + kind, "edit/" + kind));
        }
        try (Tab tab = Chromium.operator(rig, language)) {
            for (String path : paths) {
                tab.open(path);
                assertThat(tab.page().locator("#editing").count())
                        .as(tab.text())
                        .isOne();
                assertThat(tab.page().getAttribute("html", "lang")).startsWith(language.substring(0, 2));
                assertThat(tab.page().content()).doesNotContain("hunter2", "{encrypted:");
                tab.screenshot(language + "-" + path.replace('/', '-'));
            }
            for (String type : List.of("docker", "helm", "local")) {
                tab.open("edit/server").page().selectOption("[name=type]", type);
                assertThat(tab.settled().page().locator("[name=image]").count())
                        .isEqualTo(type.equals("local") ? 0 : 1);
            }
            tab.open("edit/middleware").page().selectOption("[name=type]", "jdbc");
            assertThat(tab.settled().page().locator("[name=createTables]")).isVisible();
            tab.screenshot(language + "-middleware-jdbc");
            for (String path :
                    List.of("edit/task/absent", "specs/x", "yaml/x", "liveindex/x", "users/x", "job/x", "x")) {
                assertThat(tab.page().navigate(rig.address() + path).status())
                        .as(path)
                        .isEqualTo(404);
                assertThat(tab.settled().page().locator(".empty").count())
                        .as(path)
                        .isOne();
            }
            tab.screenshot(language + "-not-found");
        }
    }

    @Test
    void faultsShowBesideTheirFieldsAndATypedPasswordSurvivesThemAndIsKeptLater() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("edit/instance").page();
            page.fill("[name=host]", SharedServers.mysql().address().toString());
            page.fill("[name=password]", "hunter2");
            page.fill("[name=timeZone]", HTML);
            page.press("[name=timeZone]", "Enter");

            assertThat(page.locator("#input-id-notes")).containsText("This is required.");
            assertThat(page.locator("#input-user-notes")).containsText("This is required.");
            assertThat(page.locator("#input-timeZone-notes .field-error")).isVisible();
            assertThat(page.locator("[name=id]")).isFocused();
            tab.screenshot("faults");

            page.fill("[name=id]", "second");
            page.fill("[name=user]", database);
            page.fill("[name=timeZone]", "");
            tab.button("Test connection").click();
            assertThat(page.locator("#results")).containsText("The account may read the binlog.");
            assertThat(specs.find(new SpecKey(Kind.INSTANCE, "second"))).isNull();
            tab.screenshot("tested").button("Save").click();
            assertThat(page.locator("main")).containsText("second is saved.");

            tab.link("second").click();
            tab.settled().page().fill("[name=timeZone]", "Asia/Shanghai");
            tab.button("Save").click();
            assertThat(page.locator("main")).containsText("second is saved.");
        }
        InstanceSpec stored = specs.get(InstanceSpec.class, "second");
        assertThat(stored.timeZone()).hasToString("Asia/Shanghai");
        assertThat(stored.password().resolve()).isEqualTo("hunter2");
    }

    @Test
    void rulesAndFiltersShowTheirTablesAndHtmlStaysText() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("specs/task?q=ONERROR").page();
            assertThat(page.locator("tbody")).containsText(HTML);
            assertThat(tab.open("specs/task?q=absent").text()).contains("Nothing matches");

            tab.open("edit/task/users");
            assertThat(page.locator("#preview")).containsText(database + "." + HTML);
            assertThat(page.locator("#preview")).containsText("Filtered tables");
            page.fill("[name='rules.0.table']", "users");
            assertThat(page.locator("#preview")).not().containsText(HTML);

            tab.button("Add a rule").click();
            assertThat(page.locator("[name='rules.1.database']")).isFocused();
            page.fill("[name='rules.1.database']", database);
            page.fill("[name='rules.1.table']", "<i>");
            page.fill("[name='rules.1.items']", "'odd':'1'");
            tab.button("Save").click();
            assertThat(page.locator("#rows-rules .field-error")).containsText("<i>");
            assertThat(page.locator("main img, main i").count()).isZero();
            tab.screenshot("rules").button("Edit as text").click();
            page.fill("textarea[name=rules]", database + "`users|.*img.*`{'index':'" + database + "'}");
            tab.button("Save").click();
            assertThat(page.locator("main")).containsText("users is saved.");
        }
        assertThat(specs.get(TaskSpec.class, "users").rules().text()).contains("users|.*img.*");
        assertThat(specs.get(TaskSpec.class, "users").remark()).isEqualTo(HTML);
    }

    @Test
    void transformsAndEmbedsAreYamlFieldsWithAPreviewOnRealRows() {
        SharedServers.mysql()
                .execute(
                        "CREATE DATABASE " + database + "_p",
                        "USE " + database + "_p",
                        "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(40)) SELECT 1 AS id, '" + HTML
                                + "' AS name",
                        "CREATE TABLE pets (id INT PRIMARY KEY, owner INT, kind VARCHAR(9), KEY (owner)) SELECT 5 AS id, 1 AS owner, 'duck' AS kind");
        rig.apply("""
{kind: index, id: DB, middleware: search, instance: shop, table: DB.people}
---
{kind: task, id: people, instance: shop, middleware: search, rules: [{tables: DB.people, index: DB}], transforms: [{table: DB.people, where: id > 0}]}
""".replace("DB", database + "_p"));
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("edit/task/people").page();
            assertThat(page.inputValue("[name=transforms]")).startsWith("- ").contains("where: id > 0");
            page.fill("[name=transforms]", "- table: " + database + "_p.people\n  add: {twice: di * 2}");
            tab.button("Save").click();
            assertThat(page.locator(".field-error")).containsText("no column 'di'");
            page.fill("[name=transforms]", "- table: " + database + "_p.people\n  add: {twice: id * 2}");
            tab.button("Preview rows").click();
            assertThat(page.locator("#samples")).containsText("\"twice\" : \"2\"");
            assertThat(page.locator("#samples")).containsText(HTML);
            tab.screenshot("transforms").button("Save").click();
            assertThat(page.locator("main")).containsText("people is saved.");

            tab.open("edit/index/" + database + "_p");
            page.fill("[name=embed]", "pets: {table: " + database + "_p.pets, foreignKey: owner}");
            tab.button("Preview rows").click();
            assertThat(page.locator("#samples")).containsText("duck");
            assertThat(page.locator("#samples")).containsText("twice");
            tab.screenshot("embed");
        }

        String path = "api/v1/tasks/people/preview?rows=1";
        assertThat(rig.program(Role.OPERATOR)
                        .send("POST", path, "")
                        .json(200)
                        .at("/0/rows/0/row/twice")
                        .asText())
                .isEqualTo("2");
        assertThat(rig.program(Role.VIEWER).send("POST", path, "").status()).isEqualTo(403);
        rig.services().engine().delete(new SpecKey(Kind.TASK, "people"));
        rig.services().engine().delete(new SpecKey(Kind.INDEX, database + "_p"));
    }

    @Test
    void anEditorWhoComesSecondIsShownWhatWouldBeLost() {
        SpecKey dump = new SpecKey(Kind.DUMP, "users-full");
        try (Tab first = Chromium.operator(rig, ENGLISH);
                Tab second = Chromium.operator(rig, ENGLISH)) {
            first.open("edit/dump/users-full").page().fill("[name=remark]", "the first");
            second.open("edit/dump/users-full").page().fill("[name=remark]", "the second");
            first.button("Save").click();
            assertThat(first.page().locator("main")).containsText("is saved.");

            second.button("Save").click();
            assertThat(second.page().locator(".conflict del")).hasText("the first");
            assertThat(specs.document(dump).members()).containsEntry("remark", "the first");

            second.screenshot("conflict").button("Save mine anyway").click();
            assertThat(second.page().locator("main")).containsText("is saved.");
            assertThat(specs.document(dump).members()).containsEntry("remark", "the second");
        }
    }

    @Test
    void onlyWhatIsNotInUseCanBeDeleted() {
        rig.apply("{kind: instance, id: 备用.db, host: 127.0.0.1, user: u}");
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            tab.page().onDialog(Dialog::accept);
            tab.open("edit/instance/shop").button("Delete").click();
            assertThat(tab.page().locator(".notices")).containsText("it is used by index/" + database + ", task/users");

            tab.open("specs/instance").link("备用.db").click();
            tab.settled().button("Delete").click();
            assertThat(tab.page().locator(".notices")).containsText("备用.db is deleted.");
        }
        assertThat(specs.keys(Kind.INSTANCE)).map(SpecKey::id).contains("shop").doesNotContain("备用.db");
    }

    @Test
    void yamlIsAppliedOnlyAsItsDifferenceWasShownAndKeepsItsSecrets() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("yaml/middleware/cache").page();
            String exported = page.inputValue("#yaml");
            page.fill("#yaml", exported + "timeoutMs: 5000\n");
            tab.button("Show the difference").click();
            assertThat(page.locator(".diff ins")).hasText("5000");

            page.fill("#yaml", exported + "timeoutMs: 6000\n");
            tab.screenshot("difference").button("Apply").click();
            assertThat(page.locator(".diff ins")).hasText("6000");
            assertThat(specs.get(MiddlewareSpec.class, "cache").settings()).doesNotContainKey("timeoutMs");

            tab.button("Apply").click();
            assertThat(page.locator("main")).containsText("Specs that changed: 1.");
        }
        assertThat(specs.get(MiddlewareSpec.class, "cache").options().get("password"))
                .isEqualTo("hunter2");
    }

    @Test
    void anIndexShowsItsMappingTakesAnAliasAndSaysWhyAReindexIsRefused() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("edit/index/" + database).page();
            assertThat(page.locator("#preview tr:has-text('varchar(20)')")).containsText("text");
            page.fill("[name='fields.0.type']", "{type: keyword}");
            assertThat(page.locator("#preview tr:has-text('varchar(20)')")).containsText("keyword");

            tab.screenshot("mapping").link("Aliases and reindex").click();
            tab.settled().page().fill("#alias", database + "-all");
            page.press("#alias", "Enter");
            assertThat(page.locator("table")).containsText(database + "-all");

            page.onDialog(Dialog::accept);
            tab.button("Reindex").click();
            assertThat(page.locator("#runs")).containsText(HTML + " is not among the tables");
            tab.settled().screenshot("reindex");
        }
        assertThat(SharedServers.search().request("GET", "/_alias/" + database + "-all", ""))
                .contains(database + "-000001");
    }

    @Test
    void anUploadThatIsNoPluginIsRefused() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("specs/plugin").page();
            page.fill("#upload-id", "junk");
            page.setInputFiles("#upload-file", new FilePayload("junk.jar", "application/java-archive", new byte[600]));
            tab.button("Upload").click();

            assertThat(page.locator("#news .error")).isVisible();
            assertThat(specs.keys(Kind.PLUGIN)).isEmpty();
        }
    }

    @Test
    void aNewViewerLogsInChangesTheirPasswordAndCanOnlyLook() {
        String password;
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            Page page = tab.open("users").page();
            page.onDialog(Dialog::accept);
            page.fill("#new-user", "vera");
            tab.button("Add user").click();
            password = page.innerText("#secret");

            page.fill("#new-token", "monitoring");
            tab.button("Create token").click();
            assertThat(page.locator("#tokens")).containsText("monitoring");
            String token = page.innerText("#secret");
            assertThat(rig.services().tokens().authenticate(token)).isNotNull();
            tab.screenshot("token");
            page.click("button[name=token][value=monitoring]");
            assertThat(page.locator("main")).containsText("is revoked.");
            assertThat(rig.services().tokens().authenticate(token)).isNull();
            assertThat(tab.open("audit").text())
                    .contains("added the viewer vera")
                    .doesNotContain(password, token);
        }
        try (Tab tab = Chromium.visitor(rig.address(), ENGLISH).logIn("vera", password)) {
            Page page = tab.open("edit/task/users").page();
            assertThat(page.locator("#preview")).containsText(database + ".users");
            assertThat(page.locator("[name=remark]")).isDisabled();
            assertThat(tab.button("Save").count()).isZero();

            tab.open("account");
            page.fill("#current", password);
            page.fill("#password", "her own password");
            page.fill("#repeat", "her own password");
            page.press("#repeat", "Enter");
            assertThat(page.locator("main")).containsText("Your password is changed.");
        }
    }

    @Test
    void checkingAllJobsListsThoseThatWouldStop() {
        try (Tab tab = Chromium.operator(rig, ENGLISH)) {
            tab.open("specs/task").button("Check all jobs").click();

            assertThat(tab.page().locator(".notices .error").first()).containsText("task/users");
            assertThat(tab.page().locator(".notices .error").first()).containsText("is not among the tables of");
            tab.settled().screenshot("check-all");
        }
    }
}
