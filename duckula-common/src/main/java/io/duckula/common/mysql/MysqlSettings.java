package io.duckula.common.mysql;

import io.duckula.common.text.Typed;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one MySQL source.
 *
 * @param hosts tried in turn
 * @param password asked at each connection, so that a rotated secret is picked up
 * @param zone in which TIMESTAMP values are printed
 */
public record MysqlSettings(List<Address> hosts, String user, Supplier<String> password, Tls tls, ZoneId zone) {
    public MysqlSettings {
        hosts = List.copyOf(hosts);
    }

    /** One server. */
    public record Address(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** The modes of MySQL's own {@code --ssl-mode}. */
    public enum TlsMode {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY;

        /** The mode of this name, in any spelling. Throws {@link InvalidInputException} if there is none. */
        public static TlsMode parse(String text) {
            List<String> names = Stream.of(values())
                    .map(mode -> mode.name().toLowerCase(Locale.ROOT))
                    .toList();
            return Stream.of(values())
                    .filter(mode -> Typed.fold(mode.name()).equals(Typed.fold(text)))
                    .findFirst()
                    .orElseThrow(() -> new InvalidInputException(
                            "The TLS mode " + Typed.quote(text) + " is unknown.", Typed.suggest(text, names)));
        }
    }

    /** TLS with PEM files. Without {@code ca}, the verifying modes trust what the JVM trusts. */
    public record Tls(
            TlsMode mode,
            @Nullable Path ca,
            @Nullable Path cert,
            @Nullable Path key) {
        public static final Tls DISABLED = new Tls(TlsMode.DISABLED, null, null, null);
    }
}
