package io.duckula.e2e.api;

import static io.duckula.e2e.api.ConsoleRig.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.duckula.e2e.Duckula;
import io.duckula.e2e.api.Client.Answer;
import io.duckula.ops.api.ApiRoute;
import io.duckula.ops.api.Routes;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.testing.SharedServers;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** Who is let in, on every page, event and route. */
class AccessIT {
    private static final String NO_CSRF = "lacks the CSRF token";
    private static final String NO_ROLE = "Only an operator";
    private static final String BOUNDARY = "next-part";
    private static final Logger ROOT_LOGGER = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private static final ListAppender<ILoggingEvent> LOGGED = new ListAppender<>();

    private static ConsoleRig rig;
    private static Client operator;
    private static Client viewer;

    @BeforeAll
    static void start(@TempDir Path data) {
        LOGGED.start();
        ROOT_LOGGER.addAppender(LOGGED);
        rig = new ConsoleRig(data, SharedServers.zookeeper(), Map.of("DUCKULA_CONSOLE_UPLOAD_MEGABYTES", "3"));
        operator = rig.browser("olga", Role.OPERATOR);
        viewer = rig.browser("victor", Role.VIEWER);
    }

    @AfterAll
    static void stop() {
        ROOT_LOGGER.detachAppender(LOGGED);
        Optional.ofNullable(rig).ifPresent(ConsoleRig::close);
    }

    @Test
    void everyPageLeadsAStrangerToTheLogin() {
        Client stranger = rig.anonymous();
        List<String> pages = new ArrayList<>(Pages.all());
        assertThat(pages).contains("index", "login");
        pages.remove("login");
        pages.addAll(List.of("", "t5dashboard", "core/t5dashboard", "no/such/page", "login/more", "WEB-INF.txt"));

        for (String page : pages) {
            assertThat(stranger.get(page).header("Location")).as(page).startsWith("/login");
            assertThat(stranger.get("zh_CN/" + page).header("Location"))
                    .as(page)
                    .startsWith("/zh_CN/login");
        }
        assertThat(stranger.get("login").body()).contains("name=\"password\"");
        assertThat(stranger.get("zh_CN/login").status()).isEqualTo(200);
        assertThat(viewer.get("").status()).isEqualTo(200);
        List.of("users", "zh_CN/AUDIT/").forEach(page -> assertRefused(page, viewer.get(page), NO_ROLE));
        assertThat(operator.get("t5dashboard").status()).isEqualTo(404);
    }

    @Test
    void everyEventNeedsAnOperatorsPostWithTheCsrfToken() {
        Client stranger = rig.anonymous();
        String viewersToken = viewer.csrfToken();
        List<String> events = Pages.events();
        assertThat(events).hasSizeGreaterThan(Pages.all().size());

        for (String event : events) {
            assertThat(stranger.get(event).header("Location")).as(event).startsWith("/login");
            assertThat(stranger.form(event).header("Location")).as(event).startsWith("/login");
            assertRefused(event, viewer.form(event, "_csrf", viewersToken), NO_ROLE);
            assertRefused(event, operator.form(event), NO_CSRF);
            // Only Tapestry gives this answer, so the path does name an event.
            assertThat(operator.get(event).status()).as(event).isEqualTo(405);
        }
        for (String page : Pages.all().stream()
                .filter(page -> !page.matches("login|logout|password"))
                .toList()) {
            assertRefused(page, viewer.form(page, "_csrf", viewersToken), NO_ROLE);
            assertRefused(page, operator.form(page, "_csrf", viewersToken), NO_CSRF);
        }
    }

    @Test
    void everyRouteRefusesAStrangerAndEveryChangeAViewerOrAMissingCsrfToken() {
        List<Client> strangers = List.of(rig.anonymous(), rig.bearing("duckula_unknown"));
        List<Client> viewers = List.of(viewer.withCsrf(), rig.program(Role.VIEWER));
        List<Client> operators = List.of(operator.withCsrf(), rig.program(Role.OPERATOR));
        List<ApiRoute> open = Routes.all().stream()
                .filter(route -> route.path().startsWith("/health"))
                .toList();
        assertThat(open).extracting(ApiRoute::toString).containsExactly("GET /health", "GET /health/live");

        for (ApiRoute route : Routes.all()) {
            String path = route.path().substring(1).replaceAll("\\{\\w+}", "absent");
            if (open.contains(route)) {
                assertThat(strangers.get(0).get(path).json(200)).hasToString("{\"status\":\"ok\"}");
                continue;
            }
            strangers.forEach(
                    each -> assertThat(each.send(route.method(), path).json(401).has("cure"))
                            .isTrue());
            // A rotation would change the key under the tests that share this console.
            if (!path.endsWith("rotate-key")) {
                operators.forEach(
                        each -> assertThat(each.send(route.method(), path).status())
                                .as("%s", route)
                                .isIn(200, 400, 404));
            }
            if (!route.method().equals("GET") || path.matches("api/v1/(users|tokens|audit).*")) {
                viewers.forEach(each -> assertRefused(route, each.send(route.method(), path), NO_ROLE));
            } else {
                viewers.forEach(each ->
                        assertThat(each.get(path).status()).as("%s", route).isIn(200, 404));
            }
            if (!route.method().equals("GET")) {
                assertRefused(route, operator.send(route.method(), path), NO_CSRF);
            }
        }
        assertThat(rig.anonymous().get("api/v1/unknown").status()).isEqualTo(401);
    }

    @Test
    void aFormWithAFileCarriesTheCsrfTokenInAField() {
        Client uploader = operator.with("Content-Type", "multipart/form-data; boundary=" + BOUNDARY);

        assertRefused("wrong", uploader.send("POST", "no/such/page", multipart("wrong")), NO_CSRF);
        assertThat(uploader.send("POST", "no/such/page", multipart(operator.csrfToken()))
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aStartAPageWithChartsAndAWrongAddressLogNoWarning() {
        rig.apply("""
                {kind: instance, id: i, host: 127.0.0.1, port: 1, user: u}
                ---
                {kind: middleware, id: m, type: kafka, url: '127.0.0.1:1'}
                ---
                {kind: task, id: t, instance: i, middleware: m, rules: "a`b`{'topic':'t'}"}
                """);

        assertThat(viewer.get("job/task/t").body()).contains("uPlot");
        assertThat(viewer.get("job/task/absent").status()).isEqualTo(404);
        assertThat(viewer.get("no/such/page").status()).isEqualTo(404);

        synchronized (LOGGED) {
            assertThat(LOGGED.list)
                    .filteredOn(event -> event.getLoggerName().matches(".*(tapestry|jetty|ops\\.web|ops\\.console).*"))
                    // Only tests start several consoles in one JVM.
                    .filteredOn(event -> !event.getFormattedMessage().contains("multiple IoC Registries"))
                    .noneMatch(event -> event.getLevel().isGreaterOrEqual(Level.WARN));
        }
    }

    @Test
    void explainsAMalformedForm() {
        Answer answer =
                rig.anonymous().with("Content-Type", Client.FORM).send("POST", "login", "user=a&password=100%zz");

        assertThat(answer.status() + answer.body())
                .startsWith("400")
                .contains("malformed")
                .doesNotContain("zz");
    }

    @Test
    void limitsTheSizeOfRequests() throws IOException {
        String token = rig.services()
                .tokens()
                .create("sizes", "olga", Role.OPERATOR, null)
                .secret();

        assertThat(statusOfAnnounced("POST /api/v1/apply", token, "application/yaml", (2 << 20) + 1))
                .contains("413");
        assertThat(statusOfAnnounced("PUT /api/v1/plugins/big/archive", token, "application/gzip", (3 << 20) + 1))
                .contains("413");
        assertThat(statusOfAnnounced("POST /login", token, Client.FORM, 10_000)).contains("413");
        HttpRequest.BodyPublisher unmeasured =
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(new byte[(2 << 20) + 1]));
        assertThat(rig.bearing(token).send("POST", "api/v1/apply", unmeasured).status())
                .isEqualTo(413);
    }

    @Test
    void theFirstPasswordIsInAPrivateFileAndNotInZooKeeper() throws IOException {
        Path file = FirstUser.passwordFile(rig.installation);
        String password = Files.readString(file).strip();

        Answer login = rig.anonymous().form("login", "user", " Admin ", "password", password, "next", "/api/v1/me");

        assertThat(login.header("Location")).isEqualTo("/api/v1/me");
        assertThat(login.header("Set-Cookie")).contains("HttpOnly", "SameSite=Lax");
        assertThat(login.header("Content-Security-Policy")).contains("frame-ancestors 'none'");
        assertThat(login.header("Server")).isEmpty();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(new String(rig.session.read(rig.session.layout().accounts()), UTF_8))
                .doesNotContain(password, PASSWORD, "duckula_");
    }

    @Test
    void aLoginTakesANewSessionStaysOnThisHostAndEndsWithTheLogout() {
        Client browser = rig.anonymous();
        String first = browser.logIn("victor", PASSWORD).header("Set-Cookie").split(";")[0];

        Answer again = browser.form("login", "user", "victor", "password", PASSWORD, "next", "//elsewhere.invalid/");

        assertThat(again.header("Location")).isEqualTo("/");
        assertThat(rig.anonymous().with("Cookie", first).get("api/v1/me").status())
                .isEqualTo(401);
        assertThat(browser.with("Sec-Fetch-Site", "cross-site").form("logout").status())
                .isEqualTo(403);
        assertThat(browser.get("api/v1/me").json(200).get("role").asText()).isEqualTo("viewer");
        assertThat(browser.form("logout").header("Location")).isEqualTo("/login");
        assertThat(browser.get("api/v1/me").status()).isEqualTo(401);
    }

    @Test
    void wrongPasswordsAreThrottledAndAudited() {
        rig.services().users().create("forgetful", Role.VIEWER, PASSWORD);
        Client browser = rig.anonymous();
        for (int attempt = 0; attempt < 5; attempt++) {
            assertThat(browser.logIn("forgetful", "").header("Location")).isEqualTo("/login?error=wrong");
        }

        assertThat(browser.logIn("FORGETFUL", PASSWORD).header("Location")).isEqualTo("/login?error=throttled");
        assertThat(rig.services().audit().latest(2))
                .extracting(AuditLog.Entry::user, AuditLog.Entry::status)
                .containsExactly(tuple("forgetful", 429), tuple("forgetful", 401));
    }

    @Test
    void aViewerChangesTheirOwnPasswordAndAResetEndsTheirLogin(@TempDir Path folder) {
        Client browser = rig.browser("vera", Role.VIEWER);
        String[] fields = {"current", PASSWORD, "password", "another password", "repeat", "another password"};

        assertRefused("password", browser.form("password", fields), NO_CSRF);
        assertThat(browser.withCsrf().form("password", fields).header("Location"))
                .endsWith("password=changed");
        assertThat(browser.get("api/v1/me").status()).isEqualTo(200);

        try (Duckula duckula = rig.commandLine(folder)) {
            String reset = duckula.run("user", "reset-password", "vera")
                    .assertSuccess()
                    .stdout()
                    .strip();

            assertThat(browser.get("api/v1/me").status()).isEqualTo(401);
            assertThat(browser.logIn("vera", reset).header("Location")).isEqualTo("/");
        }
    }

    @Test
    void loginsAndTokensFollowTheirUser() {
        Client browser = rig.browser("leaver", Role.OPERATOR);
        Client admin = operator.withCsrf();
        Client program = rig.bearing(browser.withCsrf()
                .send("POST", "api/v1/tokens", "{\"name\": \"ci\", \"role\": \"operator\"}")
                .json(201)
                .get("secret")
                .asText());
        assertThat(program.get("api/v1/tokens").body()).contains("\"ci\"").doesNotContain("duckula_");

        admin.send("PUT", "api/v1/users/leaver", "{\"role\": \"viewer\"}").json(200);
        assertThat(browser.get("api/v1/me").status()).isEqualTo(401);
        assertThat(program.get("api/v1/me").json(200).get("role").asText()).isEqualTo("viewer");

        assertThat(admin.send("DELETE", "api/v1/users/leaver").status()).isEqualTo(204);
        assertThat(program.get("api/v1/me").status()).isEqualTo(401);
        assertThat(admin.get("api/v1/audit?limit=1").json(200).at("/entries/0").toString())
                .contains("olga", "DELETE /api/v1/users/leaver", "204");
    }

    private static void assertRefused(Object what, Answer answer, String reason) {
        assertThat(answer.status() + " " + answer.body())
                .as("%s", what)
                .startsWith("403")
                .contains(reason);
    }

    private static String multipart(String csrfToken) {
        String part = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; ";
        return part + "name=\"file\"; filename=\"a.jar\"\r\n\r\n" + "x".repeat(100_000) + "\r\n" + part
                + "name=\"_csrf\"\r\n\r\n" + csrfToken + "\r\n--" + BOUNDARY + "--\r\n";
    }

    /** Sends the headers only, since the answer comes, and the connection closes, before a body would be through. */
    private static String statusOfAnnounced(String request, String token, String type, int length) throws IOException {
        try (Socket socket =
                new Socket(rig.server.address().getHost(), rig.server.address().getPort())) {
            socket.setSoTimeout((int) ConsoleRig.PATIENCE.toMillis());
            socket.getOutputStream()
                    .write(("%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\n"
                                    + "Content-Length: %s\r\nExpect: 100-continue\r\n\r\n")
                            .formatted(request, token, type, length)
                            .getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
