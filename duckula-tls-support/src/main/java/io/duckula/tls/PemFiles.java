package io.duckula.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.OptionException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The files that the member {@code tls} names. Each method reads them anew, so a renewed certificate needs no restart,
 * and throws {@link FatalException} if they cannot be used. No message quotes {@code key}, where a user may have put the
 * key itself.
 *
 * @param ca the authorities to trust; null for the JVM's
 */
public record PemFiles(
        @Nullable String ca,
        @Nullable String cert,
        @Nullable String key) {
    private static final char[] NO_PASSWORD = {};
    private static final Pattern PRIVATE_KEY =
            Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    /** A PKCS#8 version and the RSA algorithm id, in DER. */
    private static final byte[] RSA_KEY_INFO = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    /** Takes the members of {@code tls}, and reads no file. */
    public static PemFiles of(Map<String, String> members) {
        if (members.containsKey("cert") != members.containsKey("key")) {
            throw new OptionException(
                    members.containsKey("cert") ? "tls.cert" : "tls.key",
                    "Only one of tls.cert and tls.key is set.",
                    "Set both, or neither.");
        }
        return new PemFiles(members.get("ca"), members.get("cert"), members.get("key"));
    }

    /** Verifies the peer's chain, and shows the certificate if there is one. Host names are the caller's to check. */
    public SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers(), trustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw unusable(e);
        }
    }

    public TrustManager[] trustManagers() {
        try {
            KeyStore authorities = null;
            if (ca != null) {
                authorities = emptyStore();
                for (Certificate certificate : certificates("ca", ca)) {
                    authorities.setCertificateEntry("ca" + authorities.size(), certificate);
                }
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authorities);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(e);
        }
    }

    /** None unless both the certificate and its key are given. */
    public KeyManager[] keyManagers() {
        if (cert == null || key == null) {
            return new KeyManager[0];
        }
        try {
            Certificate[] chain = certificates("cert", cert);
            KeyStore store = emptyStore();
            store.setKeyEntry("own", privateKey(key, chain[0]), NO_PASSWORD, chain);
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, NO_PASSWORD);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(e);
        }
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, NO_PASSWORD);
        return store;
    }

    private static Certificate[] certificates(String member, String path) {
        String problem = "The file of tls." + member + ", " + path + ", holds no certificate.";
        try {
            Certificate[] all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(read(member, path)))
                    .toArray(Certificate[]::new);
            if (all.length > 0) {
                return all;
            }
        } catch (CertificateException e) {
            throw new FatalException(TlsCodes.FILES, problem, "Give a PEM file of certificates alone.", e);
        }
        throw new FatalException(TlsCodes.FILES, problem, "Give a PEM file.");
    }

    private static PrivateKey privateKey(String path, Certificate owner) throws GeneralSecurityException {
        Matcher pem = PRIVATE_KEY.matcher(text("key", path));
        if (!pem.find()) {
            throw new FatalException(
                    TlsCodes.FILES,
                    "The file of tls.key holds no unencrypted private key in a form that is read.",
                    "Convert it with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
        return KeyFactory.getInstance(owner.getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(pem.group(1) == null ? der : wrapAsPkcs8(der)));
    }

    /** MySQL writes its generated keys as PKCS#1, which the JDK reads only inside a PKCS#8 envelope. */
    private static byte[] wrapAsPkcs8(byte[] rsaKey) {
        int contentLength = RSA_KEY_INFO.length + 4 + rsaKey.length;
        return ByteBuffer.allocate(4 + contentLength)
                .putShort((short) 0x3082)
                .putShort((short) contentLength)
                .put(RSA_KEY_INFO)
                .putShort((short) 0x0482)
                .putShort((short) rsaKey.length)
                .put(rsaKey)
                .array();
    }

    /** The content of a member's file, for a client that takes PEM as text. */
    public static String text(String member, String path) {
        return new String(read(member, path), ISO_8859_1);
    }

    private static byte[] read(String member, String path) {
        if (path.contains("-----BEGIN")) {
            throw new FatalException(
                    TlsCodes.FILES, "tls." + member + " holds PEM text.", "Give the path of a file instead.");
        }
        try {
            return Files.readAllBytes(Path.of(path));
        } catch (IOException | InvalidPathException quotesThePath) {
            throw new FatalException(
                    TlsCodes.FILES,
                    "The file of tls." + member + (member.equals("key") ? "" : ", " + path + ",") + " cannot be read ("
                            + quotesThePath.getClass().getSimpleName() + ").",
                    "Give the path of a PEM file that duckula may read on the machine where it runs.");
        }
    }

    private static FatalException unusable(Exception cause) {
        return new FatalException(
                TlsCodes.FILES,
                "The files of the field tls cannot be used (" + cause + ").",
                "Give PEM certificates, and the key that belongs to tls.cert.",
                cause);
    }

    @Override
    public String toString() {
        return "the files of tls";
    }
}
