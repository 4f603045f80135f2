package io.duckula.task.connection;

import io.duckula.common.net.ConnectionSettings.Tls;
import io.duckula.tls.TlsMode;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;

/** Gives the JDBC driver the trust and the client key of {@link TlsContexts}. The driver finds it as a service. */
public final class JdbcTlsPlugin implements TlsSocketPlugin {
    private static final String TYPE = "duckula";

    /** Adds the driver properties that select this plugin and carry the settings to it. */
    static void configure(Properties properties, Tls tls) {
        properties.setProperty("sslMode", tls.mode() == TlsMode.VERIFY_IDENTITY ? "verify-full" : "trust");
        properties.setProperty("tlsSocketType", TYPE);
        properties.setProperty("duckulaMode", tls.mode().name());
        properties.setProperty("duckulaCa", Objects.toString(tls.ca(), ""));
        properties.setProperty("duckulaCert", Objects.toString(tls.cert(), ""));
        properties.setProperty("duckulaKey", Objects.toString(tls.key(), ""));
    }

    private static Tls settings(Configuration configuration) {
        Properties options = configuration.nonMappedOptions();
        return new Tls(
                TlsMode.valueOf(options.getProperty("duckulaMode")),
                path(options, "duckulaCa"),
                path(options, "duckulaCert"),
                path(options, "duckulaKey"));
    }

    private static @Nullable Path path(Properties options, String name) {
        String path = options.getProperty(name, "");
        return path.isEmpty() ? null : Path.of(path);
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public TrustManager[] getTrustManager(Configuration configuration, ExceptionFactory errors, HostAddress host) {
        return TlsContexts.trustManagers(settings(configuration));
    }

    @Override
    public KeyManager[] getKeyManager(Configuration configuration, ExceptionFactory errors) {
        return TlsContexts.keyManagers(settings(configuration));
    }

    @Override
    public void verify(String host, SSLSession session, long serverThreadId) throws SSLException {
        TlsContexts.verifyName(host, session);
    }
}
