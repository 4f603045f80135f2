package io.duckula.e2e.api;

import static io.duckula.e2e.api.ConsoleRig.PASSWORD;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.ZookeeperServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.tls.PemFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A console that speaks HTTPS, on a ZooKeeper of its own that goes away. */
class TlsAndOutageIT {
    private static final String STORE_PASSWORD = "throwaway";

    @Test
    void servesOverTlsAndSaysWhenZooKeeperIsDown(@TempDir Path folder) throws Exception {
        SSLContext trusting = writeCertificate(folder);
        Map<String, String> variables = Map.of(
                "DUCKULA_CONSOLE_TLS_CERT", folder.resolve("cert.pem").toString(),
                "DUCKULA_CONSOLE_TLS_KEY", folder.resolve("key.pem").toString(),
                "DUCKULA_CONSOLE_FIRST_PASSWORD", PASSWORD);
        try (ZookeeperServer zooKeeper = ZookeeperServer.start();
                ConsoleRig rig = new ConsoleRig(folder, zooKeeper, variables)) {
            Client browser =
                    new Client(rig.server.address(), HttpClient.newBuilder().sslContext(trusting));
            Client stranger =
                    new Client(rig.server.address(), HttpClient.newBuilder().sslContext(trusting));
            Client program = stranger.with(
                    "Authorization",
                    "Bearer "
                            + rig.services()
                                    .tokens()
                                    .create("t", "admin", Role.VIEWER, null)
                                    .secret());
            assertThat(rig.server.address()).hasScheme("https").hasHost("127.0.0.1");
            assertThat(browser.logIn("admin", PASSWORD).header("Set-Cookie")).contains("Secure");
            assertThat(FirstUser.passwordFile(rig.installation)).doesNotExist();
            Client changing = browser.withCsrf();

            zooKeeper.kill();
            await().atMost(PATIENCE).until(() -> stranger.get("health").status() == 503);

            // A request that had waited for ZooKeeper would begin with "Cannot".
            assertThat(List.of(
                            program.get("api/v1/tasks"),
                            program.get("metrics"),
                            browser.get("api/v1/jobs"),
                            changing.send("DELETE", "api/v1/tasks/t")))
                    .allSatisfy(
                            answer -> assertThat(answer.json(503).get("problem").asText())
                                    .isEqualTo("ZooKeeper does not answer."));
            assertThat(stranger.logIn("admin", PASSWORD))
                    .satisfies(answer -> assertThat(answer.status() + answer.body())
                            .startsWith("503")
                            .contains(">[zookeeper-unreachable] ZooKeeper does not answer."));
            assertThat(browser.get("").body()).contains("ZooKeeper");
            assertThat(stranger.get("health/live").status()).isEqualTo(200);

            zooKeeper.restart();
            await().atMost(PATIENCE).until(() -> browser.get("api/v1/tasks").status() == 200);
        }
    }

    /** The proxy ends TLS and keeps the prefix, as an ingress does. */
    @Test
    void worksUnderAPrefixBehindAProxyThatEndsTls(@TempDir Path folder) throws Exception {
        SSLContext trusting = writeCertificate(folder);
        Map<String, String> variables = Map.of(
                "DUCKULA_CONSOLE_PATH",
                "cdc/",
                "DUCKULA_CONSOLE_PROXY",
                "true",
                "DUCKULA_CONSOLE_FIRST_PASSWORD",
                PASSWORD);
        HttpsServer proxy = HttpsServer.create(new InetSocketAddress(Ports.HOST, 0), 0);
        try (ConsoleRig rig = new ConsoleRig(folder, SharedServers.zookeeper(), variables)) {
            proxy.setHttpsConfigurator(new HttpsConfigurator(new PemFiles(
                            null,
                            folder.resolve("cert.pem").toString(),
                            folder.resolve("key.pem").toString())
                    .context()));
            proxy.createContext("/", exchange -> forward(exchange, rig.address()));
            proxy.start();
            Client browser = new Client(
                    URI.create(
                            "https://" + Ports.HOST + ":" + proxy.getAddress().getPort()),
                    HttpClient.newBuilder().sslContext(trusting));

            assertThat(browser.get("/cdc/users").header("Location")).isEqualTo("/cdc/login?next=%2Fusers");
            Client.Answer loggedIn =
                    browser.form("/cdc/login", "user", "admin", "password", PASSWORD, "next", "/users");
            assertThat(loggedIn.header("Location")).isEqualTo("/cdc/users");
            assertThat(loggedIn.header("Set-Cookie")).contains("Secure", "Path=/cdc");
            List<String> links = Pattern.compile("(?:href|src)=\"([^#?\"][^\"]*)\"")
                    .matcher(browser.get("/cdc/users").body())
                    .results()
                    .map(found -> found.group(1))
                    .filter(link -> !link.equals("/cdc/login"))
                    .toList();
            assertThat(links)
                    .hasSizeGreaterThan(15)
                    .allSatisfy(link ->
                            assertThat(browser.get(link).status()).as(link).isEqualTo(200));
            String token =
                    browser.get("/cdc/api/v1/me").json(200).get("csrfToken").asText();
            assertThat(browser.form("/cdc/maintenance:testwebhook", "_csrf", token)
                            .header("Location"))
                    .matches("(https://[^/]+)?/cdc/maintenance");
        } finally {
            proxy.stop(0);
        }
    }

    private static void forward(HttpExchange exchange, URI console) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(console.resolve(exchange.getRequestURI()))
                .header("X-Forwarded-Proto", "https")
                .header("X-Forwarded-Host", exchange.getRequestHeaders().getFirst("Host"))
                .method(
                        exchange.getRequestMethod(),
                        HttpRequest.BodyPublishers.ofByteArray(
                                exchange.getRequestBody().readAllBytes()));
        Stream.of("Cookie", "Content-Type")
                .filter(exchange.getRequestHeaders()::containsKey)
                .forEach(name ->
                        request.header(name, exchange.getRequestHeaders().getFirst(name)));
        HttpResponse<byte[]> answer = HttpClient.newHttpClient()
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        Stream.of("Location", "Set-Cookie", "Content-Type")
                .forEach(name -> answer.headers()
                        .allValues(name)
                        .forEach(value -> exchange.getResponseHeaders().add(name, value)));
        try (exchange) {
            exchange.sendResponseHeaders(answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    /** Every request renews a login, so it is looked at only when its minute has passed. */
    @Test
    @Tag("long")
    void aLoginAndATokenExpire(@TempDir Path folder) {
        try (ConsoleRig rig =
                new ConsoleRig(folder, SharedServers.zookeeper(), Map.of("DUCKULA_CONSOLE_SESSION_MINUTES", "1"))) {
            Client browser = rig.browser("idle", Role.VIEWER);
            Client program = rig.bearing(rig.services()
                    .tokens()
                    .create("brief", "idle", Role.VIEWER, Duration.ofSeconds(30))
                    .secret());
            assertThat(List.of(browser, program))
                    .allMatch(caller -> caller.get("api/v1/me").status() == 200);
            await().pollDelay(Duration.ofSeconds(62))
                    .pollInterval(Duration.ofSeconds(62))
                    .atMost(Duration.ofMinutes(3))
                    .until(() -> browser.get("api/v1/me").status() == 401);
            assertThat(program.get("api/v1/me").json(401).get("problem").asText())
                    .contains("expired");
        }
    }

    /** Writes cert.pem and key.pem, and returns a context that trusts them alone. */
    private static SSLContext writeCertificate(Path folder) throws Exception {
        Path file = folder.resolve("store.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "console",
                        "-dname",
                        "CN=console",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        writePem(
                folder.resolve("cert.pem"),
                "CERTIFICATE",
                store.getCertificate("console").getEncoded());
        writePem(
                folder.resolve("key.pem"),
                "PRIVATE KEY",
                store.getKey("console", STORE_PASSWORD.toCharArray()).getEncoded());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private static void writePem(Path file, String label, byte[] der) throws IOException {
        Files.writeString(
                file,
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der)));
    }
}
