package io.duckula.e2e.api;

import static io.duckula.e2e.api.ConsoleRig.PASSWORD;
import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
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
