package io.duckula.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PemFilesTest {
    private static final String PASSWORD = "throwaway";
    private static final int PKCS8_ENVELOPE_BYTES = 26;

    @TempDir
    static Path folder;

    private static X509Certificate certificate;
    private static byte[] privateKey;
    private static String cert;

    @BeforeAll
    static void makeCertificate() throws Exception {
        Path file = folder.resolve("store.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process process = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "RSA",
                        "-keysize",
                        "2048",
                        "-dname",
                        "CN=test",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(process.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        certificate = (X509Certificate) store.getCertificate("mykey");
        privateKey = store.getKey("mykey", PASSWORD.toCharArray()).getEncoded();
        cert = pem("CERTIFICATE", certificate.getEncoded());
    }

    @Test
    void trustsTheGivenAuthoritiesAlone() {
        X509TrustManager trust = (X509TrustManager) new PemFiles(cert, null, null).trustManagers()[0];

        assertThat(trust.getAcceptedIssuers()).containsExactly(certificate);
    }

    @Test
    void readsAKeyInEitherForm() throws IOException {
        String pkcs8 = pem("PRIVATE KEY", privateKey);
        String pkcs1 = pem("RSA PRIVATE KEY", Arrays.copyOfRange(privateKey, PKCS8_ENVELOPE_BYTES, privateKey.length));

        for (String key : new String[] {pkcs8, pkcs1}) {
            X509KeyManager keys = (X509KeyManager) new PemFiles(null, cert, key).keyManagers()[0];
            String alias = keys.getClientAliases("RSA", null)[0];
            assertThat(keys.getPrivateKey(alias).getEncoded()).isEqualTo(privateKey);
        }
    }

    @Test
    void namesTheMemberThatIsWrongAndNeverTheKey() throws IOException {
        String key = pem("PRIVATE KEY", privateKey);
        Map<PemFiles, String> problems = Map.of(
                new PemFiles(cert + ".missing", null, null), "tls.ca, " + cert + ".missing, cannot be read",
                new PemFiles(key, null, null), "tls.ca, " + key + ", holds no certificate",
                new PemFiles(null, cert, cert), "tls.key holds no unencrypted private key",
                new PemFiles(null, cert, "hush"), "tls.key cannot be read",
                new PemFiles(null, "-----BEGIN PRIVATE KEY-----hush", key), "tls.cert holds PEM text");

        problems.forEach((files, problem) -> assertThatThrownBy(files::context)
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(problem)
                .hasMessageNotContaining("hush"));
        assertThatThrownBy(() -> PemFiles.of(Map.of("cert", cert))).hasMessageContaining("Set both");
    }

    private static String pem(String label, byte[] der) throws IOException {
        String text = "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(der), label);
        return Files.writeString(folder.resolve(label + ".pem"), text).toString();
    }
}
