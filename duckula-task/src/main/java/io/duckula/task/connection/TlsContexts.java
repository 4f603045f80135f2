package io.duckula.task.connection;

import io.duckula.common.net.ConnectionSettings.Tls;
import io.duckula.plugin.FatalException;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsCodes;
import io.duckula.tls.TlsMode;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.mariadb.jdbc.client.tls.HostnameVerifier;

/** MySQL's TLS modes, so that queries and the binlog connection judge a server alike. */
public final class TlsContexts {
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
                    TlsCodes.UNTRUSTED,
                    "The TLS certificate of MySQL at " + host + " was not issued for that name: "
                            + SourceFailures.sentence(e),
                    "Connect by a name that the certificate lists, or set the TLS mode to verify_ca.",
                    e);
        }
    }

    static TrustManager[] trustManagers(Tls tls) {
        return tls.mode().verifies() ? files(tls).trustManagers() : new TrustManager[] {new EncryptOnly()};
    }

    static KeyManager[] keyManagers(Tls tls) {
        return files(tls).keyManagers();
    }

    private static PemFiles files(Tls tls) {
        return new PemFiles(
                Objects.toString(tls.ca(), null),
                Objects.toString(tls.cert(), null),
                Objects.toString(tls.key(), null));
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
