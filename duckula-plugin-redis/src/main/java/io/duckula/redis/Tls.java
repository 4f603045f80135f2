package io.duckula.redis;

import io.duckula.plugin.FatalException;
import io.duckula.tls.PemFiles;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** The member {@code tls}. Its files are read for each connection, so a renewed certificate needs no restart. */
final class Tls {
    private final PemFiles files;
    private final boolean enabled;
    private final boolean checksName;

    Tls(Map<String, String> members, boolean demandedByUrl) {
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
        files = PemFiles.of(members);
    }

    /** The socket to talk through: this one, or a TLS layer over it. */
    Socket secure(Socket socket, String host) throws IOException {
        if (!enabled) {
            return socket;
        }
        SSLSocket secured =
                (SSLSocket) files.context().getSocketFactory().createSocket(socket, host, socket.getPort(), true);
        if (checksName) {
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
        }
        secured.startHandshake();
        return secured;
    }
}
