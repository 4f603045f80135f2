package io.duckula.ops.console.server;

import io.duckula.common.mysql.MysqlSettings.Tls;
import io.duckula.common.mysql.MysqlSettings.TlsMode;
import io.duckula.common.mysql.TlsContexts;
import io.duckula.ops.console.ConsoleSettings;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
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
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(TlsContexts.keyManagers(new Tls(TlsMode.REQUIRED, null, cert, key)), null, null);
            SslContextFactory.Server factory = new SslContextFactory.Server();
            factory.setSslContext(context);
            return factory;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has TLS", e);
        }
    }
}
