package io.duckula.jdbc;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A middleware's options. No message quotes a value, which may be a secret. */
final class Settings {
    /** What to do about a column that the source has and the target lacks. */
    enum NewColumn {
        STOP,
        ADD,
        IGNORE
    }

    enum TlsMode {
        DISABLED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY
    }

    private enum Switch {
        TRUE,
        FALSE
    }

    /** The options, each with a valid value to stand in for a reference, which only the job can resolve. */
    private static final Map<String, String> STAND_INS = new TreeMap<>(Map.of(
            "url", "",
            "user", "",
            "password", "",
            "tls.mode", "required",
            "tls.ca", "",
            "tls.cert", "",
            "tls.key", "",
            "createTables", "true",
            "onNewColumn", "stop",
            "activeActive", "leader"));

    private static final Pattern URL = Pattern.compile(
            "jdbc:(?<kind>mysql|mariadb|postgresql):(?:(?:sequential|failover):)?//(?<hosts>[\\w.,:\\[\\]-]+)([/?].*)?");

    private final Options options;
    private final String url;
    private final String hosts;
    private final Dialect dialect;
    private final boolean createTables;
    private final NewColumn onNewColumn;
    private final @Nullable Side side;
    private final Properties properties = new Properties();

    /** Throws {@link FatalException} if the options cannot be used. */
    Settings(Options options) {
        this.options = options.spelledAs(STAND_INS.keySet());
        url = Objects.requireNonNullElse(options.get("url"), "").strip();
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new FatalException(
                    "The JDBC url is missing or malformed.",
                    "Write jdbc:mysql://HOST:PORT/DB, jdbc:mariadb://HOST:PORT/DB or jdbc:postgresql://HOST:PORT/DB,"
                            + " and give the login as `user` and `password`.");
        }
        hosts = parts.group("hosts");
        dialect = parts.group("kind").equals("postgresql") ? new PostgresDialect() : new MysqlDialect();
        createTables = choice("createTables", Switch.class).orElse(Switch.FALSE) == Switch.TRUE;
        onNewColumn = choice("onNewColumn", NewColumn.class).orElse(NewColumn.STOP);
        side = choice("activeActive", Side.class).orElse(null);
        if (side != null && dialect instanceof PostgresDialect) {
            throw new FatalException("activeActive works only between two MySQLs.", "Remove the option.");
        }
        gatherProperties();
    }

    private void gatherProperties() {
        Map<String, String> tls = options.section("tls");
        if (tls.containsKey("cert") != tls.containsKey("key")) {
            throw new FatalException("Only one of tls.cert and tls.key is set.", "Set both, or neither.");
        }
        properties.putAll(dialect.defaultProperties());
        if (!tls.isEmpty()) {
            properties.putAll(
                    dialect.tlsProperties(choice("tls.mode", TlsMode.class).orElse(TlsMode.VERIFY_IDENTITY), tls));
        }
        for (String key : List.of("user", "password")) {
            Optional.ofNullable(options.get(key)).ifPresent(value -> properties.setProperty(key, value));
        }
        properties.putAll(options.section("properties"));
    }

    private <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return Optional.ofNullable(options.get(key))
                .map(text -> choices.stream()
                        .filter(choice -> Spelling.fold(choice.name()).equals(Spelling.fold(text)))
                        .findFirst()
                        .orElseThrow(() -> new FatalException(
                                "The JDBC option " + key + " has no such value.",
                                "Use one of " + choices.toString().toLowerCase(Locale.ROOT) + ".")));
    }

    static List<Finding> findings(Options written) {
        Options options = written.spelledAs(STAND_INS.keySet());
        List<Finding> findings = new ArrayList<>();
        Map<String, String> judged = new HashMap<>();
        for (String key : options.keys()) {
            String value = requireNonNull(options.get(key));
            String standIn = STAND_INS.get(key);
            if (standIn != null) {
                judged.put(key, value.contains("${") && !key.equals("url") ? standIn : value);
            } else if (!key.startsWith("properties.")) {
                findings.add(Finding.error(
                        "A JDBC middleware has no option '" + key + "'.",
                        Spelling.suggest(
                                key,
                                Stream.concat(STAND_INS.keySet().stream(), Stream.of("properties"))
                                        .toList())));
            }
        }
        try {
            // What the other options may be depends on the kind of server.
            if (!judged.getOrDefault("url", "").contains("${")) {
                new Settings(Options.of(judged));
            }
        } catch (FatalException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    Connection connect() throws SQLException {
        return dialect.connect(url, (Properties) properties.clone());
    }

    /** A driver's message without the url, which may hold a password. */
    String censor(String message) {
        return message.replace(url.substring(url.indexOf("//")), "//" + hosts);
    }

    Dialect dialect() {
        return dialect;
    }

    boolean createTables() {
        return createTables;
    }

    NewColumn onNewColumn() {
        return onNewColumn;
    }

    /** Which of two servers that feed each other this is; null if it feeds none. */
    @Nullable
    Side side() {
        return side;
    }

    @Override
    public String toString() {
        return "The database at " + hosts;
    }
}
