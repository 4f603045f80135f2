package io.duckula.common.source;

import io.duckula.common.net.Address;
import io.duckula.common.spec.FieldValues;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A source as one text: {@code mysql://USER@HOST:PORT} or {@code postgresql://USER@HOST:PORT/DATABASE}, with commas between several hosts. */
public record SourceAddress(SourceConnector connector, String user, List<Address> hosts, String database) {
    private static final Pattern SCHEME = Pattern.compile("(\\w+)://");
    private static final Pattern WHOLE =
            Pattern.compile("(?:\\w+://)?(?<user>[^:]+)@(?<hosts>[^/@?]+)(?:/(?<database>[^/?]*))?");

    private static final Pattern WITH_PASSWORD = Pattern.compile("(?s)(?:\\w+://)?+[^:@]*:.*@.*");

    /** Such a text must not be repeated in a message. */
    public static boolean holdsPassword(String text) {
        return WITH_PASSWORD.matcher(UserInput.ascii(text)).matches();
    }

    /** That of the text's scheme, or the default one if it has none; empty if the scheme is unknown. */
    public static Optional<SourceConnector> connectorOf(String text) {
        Matcher scheme = SCHEME.matcher(UserInput.ascii(UserInput.unquote(text)));
        return scheme.lookingAt()
                ? SourceConnector.ofScheme(scheme.group(1))
                : Optional.of(SourceConnector.of(InstanceSpec.DEFAULT_TYPE));
    }

    /** Empty if the text is malformed. */
    public static Optional<SourceAddress> parse(String text) {
        Matcher whole = WHOLE.matcher(UserInput.ascii(UserInput.unquote(text)));
        SourceConnector connector = connectorOf(text).orElse(null);
        if (connector == null || !whole.matches()) {
            return Optional.empty();
        }
        List<Address> hosts;
        try {
            hosts = Stream.of(whole.group("hosts").split(",\\s*", -1))
                    .map(host -> FieldValues.address(host, connector.defaultPort()))
                    .toList();
        } catch (InvalidInputException malformed) {
            return Optional.empty();
        }
        return Optional.of(new SourceAddress(
                connector,
                whole.group("user").replace("%40", "@"),
                hosts,
                Objects.toString(whole.group("database"), "")));
    }
}
