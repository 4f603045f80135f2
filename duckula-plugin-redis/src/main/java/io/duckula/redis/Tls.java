package io.duckula.redis;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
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
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** The member {@code tls}. Its files are read for each connection, so a renewed certificate needs no restart. */
final class Tls {
    private static final Pattern PEM_KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final char[] NO_PASSWORD = {};

    private final Map<String, String> members;
    private final boolean enabled;
    private final boolean checksName;

    Tls(Map<String, String> members, boolean demandedByUrl) {
        this.members = members;
        String mode = members.getOrDefault("mode", members.isEmpty() && !demandedByUrl ? "disabled" : "verify_identity")
                .toLowerCase(Locale.ROOT)
                .replace('-', '_');
        if (!List.of("disabled", "required", "verify_ca", "verify_identity").contains(mode)) {
            throw new FatalException(
                    "Redis has no such tls.mode.", "Use disabled, required, verify_ca or verify_identity.");
        }
        enabled = !mode.equals("disabled");
        checksName = mode.equals("verify_identity");
        if (demandedByUrl && !enabled) {
            throw new FatalException("The url asks for TLS, but tls.mode turns it off.", "Change one of the two.");
        }
        if (members.containsKey("cert") != members.containsKey("key")) {
            throw new FatalException("Only one of tls.cert and tls.key is set.", "Set both, or neither.");
        }
    }

    /** The socket to talk through: this one, or a TLS layer over it. */
    Socket secure(Socket socket, String host) throws IOException {
        if (!enabled) {
            return socket;
        }
        SSLSocket secured = (SSLSocket) context().getSocketFactory().createSocket(socket, host, socket.getPort(), true);
        if (checksName) {
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
        }
        secured.startHandshake();
        return secured;
    }

    private SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers(), trustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new FatalException(
                    "A file of tls.ca, tls.cert or tls.key cannot be read ("
                            + e.getClass().getSimpleName() + ").",
                    "Give the paths of PEM files on the job's machine. `openssl pkcs8 -topk8 -nocrypt` converts a key to"
                            + " the form that is read.");
        }
    }

    private TrustManager[] trustManagers() throws IOException, GeneralSecurityException {
        KeyStore authorities = null;
        if (members.containsKey("ca")) {
            authorities = emptyStore();
            for (Certificate certificate : certificates("ca")) {
                authorities.setCertificateEntry("ca" + authorities.size(), certificate);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authorities);
        return factory.getTrustManagers();
    }

    private KeyManager[] keyManagers() throws IOException, GeneralSecurityException {
        if (!members.containsKey("cert")) {
            return new KeyManager[0];
        }
        Certificate[] chain = certificates("cert");
        Matcher pem = PEM_KEY.matcher(Files.readString(file("key"), StandardCharsets.ISO_8859_1));
        if (!pem.find()) {
            throw new GeneralSecurityException("no PKCS#8 key");
        }
        PrivateKey key = KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
        KeyStore store = emptyStore();
        store.setKeyEntry("client", key, NO_PASSWORD, chain);
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private Certificate[] certificates(String member) throws IOException, GeneralSecurityException {
        try (InputStream pem = Files.newInputStream(file(member))) {
            Certificate[] all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(pem)
                    .toArray(Certificate[]::new);
            if (all.length == 0) {
                throw new GeneralSecurityException("no certificate");
            }
            return all;
        }
    }

    private Path file(String member) {
        return Path.of(requireNonNull(members.get(member)));
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, NO_PASSWORD);
        return store;
    }
}
