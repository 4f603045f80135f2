package io.duckula.common.mysql;

import io.duckula.common.mysql.MysqlSettings.Tls;
import io.duckula.common.mysql.MysqlSettings.TlsMode;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.mariadb.jdbc.client.tls.HostnameVerifier;

/** Turns PEM files into key and trust managers, so that queries and the binlog link judge a server alike. */
public final class TlsContexts {
    private static final char[] NO_PASSWORD = {};
    private static final Pattern PEM_KEY =
            Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    /** A PKCS#8 version and the RSA algorithm id, in DER. */
    private static final byte[] RSA_KEY_INFO = HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

    private TlsContexts() {}

    /** Layers TLS over a connected socket and completes the handshake. */
    public static SSLSocket secure(Socket socket, String host, Tls tls) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keyManagers(tls), trustManagers(tls), null);
            SSLSocket secured =
                    (SSLSocket) context.getSocketFactory().createSocket(socket, host, socket.getPort(), true);
            secured.startHandshake();
            if (tls.mode() == TlsMode.VERIFY_IDENTITY) {
                verifyName(host, secured.getSession());
            }
            return secured;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    static void verifyName(String host, SSLSession session) throws SSLException {
        try {
            HostnameVerifier.verify(host, (X509Certificate) session.getPeerCertificates()[0], -1);
        } catch (SSLException e) {
            throw new FatalException(
                    "The TLS certificate of MySQL at " + host + " was not issued for that name: "
                            + SourceFailures.sentence(e),
                    "Connect by a name that the certificate lists, or set the TLS mode to verify_ca.",
                    e);
        }
    }

    static TrustManager[] trustManagers(Tls tls) {
        if (tls.mode() != TlsMode.VERIFY_CA && tls.mode() != TlsMode.VERIFY_IDENTITY) {
            return new TrustManager[] {new EncryptOnly()};
        }
        try {
            KeyStore authorities = null;
            if (tls.ca() != null) {
                authorities = emptyStore();
                for (Certificate certificate : certificates(tls.ca())) {
                    authorities.setCertificateEntry("ca" + authorities.size(), certificate);
                }
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authorities);
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new FatalException(
                    "The TLS authority " + tls.ca() + " cannot be read (" + e + ").",
                    "Give a PEM file of certificates that exists on the machine that runs the job.",
                    e);
        }
    }

    /** What shows the certificate of the PEM files; nothing unless both it and its key are given. */
    public static KeyManager[] keyManagers(Tls tls) {
        if (tls.cert() == null || tls.key() == null) {
            return new KeyManager[0];
        }
        try {
            Certificate[] chain = certificates(tls.cert());
            KeyStore store = emptyStore();
            store.setKeyEntry("client", privateKey(tls.key(), chain[0]), NO_PASSWORD, chain);
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, NO_PASSWORD);
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new FatalException(
                    "The TLS certificate " + tls.cert() + " with its key " + tls.key() + " cannot be read (" + e + ").",
                    "Give PEM files; `openssl pkcs8 -topk8 -nocrypt` converts any key to a form that is read.",
                    e);
        }
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, NO_PASSWORD);
        return store;
    }

    private static Certificate[] certificates(Path file) throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(file)) {
            Certificate[] all = CertificateFactory.getInstance("X.509")
                    .generateCertificates(in)
                    .toArray(Certificate[]::new);
            if (all.length == 0) {
                throw new GeneralSecurityException("it holds no certificate");
            }
            return all;
        }
    }

    private static PrivateKey privateKey(Path file, Certificate owner) throws IOException, GeneralSecurityException {
        Matcher pem = PEM_KEY.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
        if (!pem.find()) {
            throw new InvalidKeySpecException("it holds no unencrypted private key");
        }
        byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
        return KeyFactory.getInstance(owner.getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(pem.group(1) == null ? der : wrapAsPkcs8(der)));
    }

    /** MySQL writes its generated client key as PKCS#1, which the JDK reads only inside a PKCS#8 envelope. */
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

    /** The modes {@code preferred} and {@code required} encrypt without judging the certificate, as MySQL's do. */
    private static final class EncryptOnly implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
