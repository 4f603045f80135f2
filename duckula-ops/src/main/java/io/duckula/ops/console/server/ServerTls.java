package io.duckula.ops.console.server;

import io.duckula.ops.console.ConsoleSettings;
import io.duckula.tls.PemFiles;
import java.nio.file.Path;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** The console's certificate, from the PEM files that {@code tls.cert} and {@code tls.key} name. */
final class ServerTls {
    private ServerTls() {}

    /** Null if neither is set. */
    static SslContextFactory.@Nullable Server configured(ConsoleSettings settings) {
        Path cert = settings.file("tls.cert");
        Path key = settings.file("tls.key");
        if (cert == null && key == null) {
            return null;
        }
        if (cert == null || key == null) {
            throw settings.refuse(
                    cert == null ? "tls.cert" : "tls.key", "is not set.", "TLS needs both a certificate and its key.");
        }
        SslContextFactory.Server factory = new SslContextFactory.Server();
        factory.setSslContext(new PemFiles(null, cert.toString(), key.toString()).context());
        return factory;
    }
}
