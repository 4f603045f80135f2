package io.duckula.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.apache.http.ssl.SSLContextBuilder;

/** The member {@code tls}. The certificate chain is always verified. */
final class Tls {
    private static final Pattern PRIVATE_KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");

    private final Map<String, String> members;

    /** Reads no file. Throws {@link FatalException} if the members contradict each other or the url. */
    Tls(Map<String, String> members, boolean https) {
        this.members = members;
        if (!List.of("disabled", "required", "verifyca", "verifyidentity").contains(mode(members))) {
            throw new FatalException(
                    "Elasticsearch has no such tls.mode.", "Use disabled, required, verify_ca or verify_identity.");
        }
        if (!members.isEmpty() && https == isDisabled(members)) {
            throw new FatalException(
                    "The url and the member tls disagree on whether to encrypt.",
                    "Use https:// with TLS, and http:// without.");
        }
        if (members.containsKey("cert") != members.containsKey("key")) {
            throw new FatalException("Only one of tls.cert and tls.key is set.", "Set both, or neither.");
        }
    }

    static boolean isDisabled(Map<String, String> members) {
        return mode(members).equals("disabled");
    }

    private static String mode(Map<String, String> members) {
        return members.getOrDefault("mode", "verify_identity")
                .replaceAll("[-_ ]", "")
                .toLowerCase(Locale.ROOT);
    }

    boolean verifiesHostName() {
        return mode(members).equals("verifyidentity");
    }

    /** Reads the PEM files. */
    SSLContext context() {
        try {
            SSLContextBuilder context = SSLContextBuilder.create();
            if (members.containsKey("ca")) {
                KeyStore trusted = emptyStore();
                for (Certificate certificate : certificates("ca")) {
                    trusted.setCertificateEntry("ca" + trusted.size(), certificate);
                }
                context.loadTrustMaterial(trusted, null);
            }
            if (members.containsKey("cert")) {
                Certificate[] chain = certificates("cert");
                KeyStore own = emptyStore();
                own.setKeyEntry("client", privateKey(chain[0].getPublicKey().getAlgorithm()), new char[0], chain);
                context.loadKeyMaterial(own, new char[0]);
            }
            return context.build();
        } catch (GeneralSecurityException | IOException e) {
            throw new FatalException(
                    "Cannot use the files of the member tls: " + e.getMessage() + ".",
                    "Give PEM certificates, and the key that belongs to tls.cert.",
                    e);
        }
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private Certificate[] certificates(String member) throws GeneralSecurityException {
        Certificate[] certificates = CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(read(member)))
                .toArray(Certificate[]::new);
        if (certificates.length == 0) {
            throw new FatalException("The file of tls." + member + " holds no certificate.", "Give a PEM file.");
        }
        return certificates;
    }

    private PrivateKey privateKey(String algorithm) throws GeneralSecurityException {
        Matcher pem = PRIVATE_KEY.matcher(new String(read("key"), UTF_8));
        if (!pem.find()) {
            throw new FatalException(
                    "The file of tls.key is not an unencrypted key in PKCS#8 form.",
                    "Convert it with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        return KeyFactory.getInstance(algorithm)
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
    }

    private byte[] read(String member) {
        String path = requireNonNull(members.get(member));
        if (path.contains("-----BEGIN")) {
            throw new FatalException("tls." + member + " holds PEM text.", "Give the path of a file instead.");
        }
        try {
            return Files.readAllBytes(Path.of(path));
        } catch (IOException e) {
            throw new FatalException(
                    "Cannot read " + path + ", the file of tls." + member + ".",
                    "Give the path of a PEM file that the job may read on the machine where it runs.",
                    e);
        }
    }
}
