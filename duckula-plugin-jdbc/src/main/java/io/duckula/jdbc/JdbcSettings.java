package io.duckula.jdbc;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import io.duckula.tls.PreferredTls;
import io.duckula.tls.TlsMode;
import io.duckula.tls.TlsSettings;
import java.net.URL;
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
final class JdbcSettings {
    /** What to do about a column that the source has and the target lacks. */
    enum OnNewColumn {
        STOP,
        ADD,
        IGNORE
    }

    private enum OnSchemaChange {
        APPLY,
        STOP
    }

    private enum OnTrigger {
        STOP,
        FIRE
    }

    /** The options, each with a valid value to stand in for a reference, which only the job can resolve. */
    private static final Map<String, String> STAND_INS = new TreeMap<>(Map.ofEntries(
            Map.entry("url", ""),
            Map.entry("user", ""),
            Map.entry("password", ""),
            Map.entry("tls.mode", "verify_identity"),
            Map.entry("tls.ca", ""),
            Map.entry("tls.cert", ""),
            Map.entry("tls.key", ""),
            Map.entry("createTables", "true"),
            Map.entry("fence", "true"),
            Map.entry("onNewColumn", "stop"),
            Map.entry("onSchemaChange", "stop"),
            Map.entry("onTrigger", "stop"),
            Map.entry("activeActive", "leader")));

    private static final Pattern URL = Pattern.compile(
            "jdbc:(?<kind>mysql|mariadb|postgresql):(?:(?:sequential|failover):)?//(?<hosts>[\\w.,:\\[\\]-]+)([/?].*)?");

    private final Options options;
    private final String url;
    private final String hosts;
    private final Dialect dialect;
    private final boolean createTables;
    private final boolean fence;
    private final boolean appliesDdl;
    private final boolean firesTriggers;
    private final OnNewColumn onNewColumn;
    private final @Nullable Side side;
    private final TlsSettings tls;

    /** The url and the properties can override the member {@code tls}. */
    private final TlsMode driversMode;

    /** Throws {@link FatalException} if the options cannot be used. */
    JdbcSettings(Options options) {
        this.options = options.spelledAs(STAND_INS.keySet());
        url = Objects.requireNonNullElse(options.get("url"), "").strip();
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new OptionException(
                    "url",
                    "The JDBC url is missing or malformed.",
                    "Write jdbc:mysql://HOST:PORT/DB, jdbc:mariadb://HOST:PORT/DB or jdbc:postgresql://HOST:PORT/DB,"
                            + " and give the login as `user` and `password`.");
        }
        hosts = parts.group("hosts");
        dialect = parts.group("kind").equals("postgresql") ? new PostgresDialect() : new MysqlDialect();
        createTables = this.options.flag("createTables", false);
        fence = this.options.flag("fence", true);
        side = choice("activeActive", Side.class).orElse(null);
        appliesDdl = choice("onSchemaChange", OnSchemaChange.class)
                .map(OnSchemaChange.APPLY::equals)
                .orElse(createTables && side == null);
        onNewColumn = choice("onNewColumn", OnNewColumn.class).orElse(appliesDdl ? OnNewColumn.ADD : OnNewColumn.STOP);
        firesTriggers = choice("onTrigger", OnTrigger.class).orElse(OnTrigger.STOP) == OnTrigger.FIRE;
        if (side != null && appliesDdl) {
            throw new OptionException(
                    "onSchemaChange",
                    "Two servers that feed each other would pass DDL back and forth.",
                    "Remove onSchemaChange, and alter both servers yourself.");
        }
        if (side != null && dialect instanceof PostgresDialect) {
            throw new OptionException(
                    "activeActive", "activeActive works only between two MySQLs.", "Remove the option.");
        }
        tls = TlsSettings.of(options.section("tls"), TlsMode.PREFERRED);
        driversMode = dialect.tlsMode(url, properties(tls.mode())).orElse(tls.mode());
        if (!options.section("tls").isEmpty() && driversMode.compareTo(tls.mode()) < 0) {
            throw new OptionException(
                    "url",
                    "The url or a property sets the driver's own TLS mode, to less than the field tls asks for.",
                    "Remove that setting.");
        }
    }

    private Properties properties(TlsMode mode) {
        // MariaDB's driver ignores the case of names, so the user's spelling must replace ours.
        Map<String, String> ours = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ours.putAll(dialect.defaultProperties(hostNames().size()));
        ours.putAll(dialect.tlsProperties(mode, tls.files()));
        for (String key : List.of("user", "password")) {
            Optional.ofNullable(options.get(key)).ifPresent(value -> ours.put(key, value));
        }
        ours.putAll(options.section("properties"));
        Properties properties = new Properties();
        properties.putAll(ours);
        return properties;
    }

    private List<String> hostNames() {
        return Stream.of(hosts.split(",", -1))
                .map(host -> host.replaceFirst(":\\d*$", ""))
                .toList();
    }

    /** What {@code check} says of the connection, if it is plain or unverified. */
    Optional<Finding> tlsWarning() {
        return driversMode.warning("the database at " + hosts, hostNames());
    }

    private <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return Optional.ofNullable(options.get(key))
                .map(text -> choices.stream()
                        .filter(choice -> Spelling.fold(choice.name()).equals(Spelling.fold(text)))
                        .findFirst()
                        .orElseThrow(() -> new OptionException(
                                key,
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
            } else if (key.startsWith("properties.")) {
                judged.put(key, value);
            } else {
                findings.add(Finding.error(
                                "A JDBC middleware has no option '" + key + "'.",
                                Spelling.suggest(
                                        key,
                                        Stream.concat(STAND_INS.keySet().stream(), Stream.of("properties"))
                                                .toList()))
                        .about(key));
            }
        }
        try {
            // What the other options may be depends on the kind of server.
            if (!judged.getOrDefault("url", "").contains("${")) {
                new JdbcSettings(Options.of(judged));
            }
        } catch (OptionException e) {
            findings.add(e.toFinding(written));
        }
        return findings;
    }

    Connection connect() throws SQLException {
        if (tls.files().ca() != null) {
            // The drivers would report a file that they cannot use as an outage.
            tls.files().trustManagers();
        }
        if (tls.mode() != TlsMode.PREFERRED || dialect instanceof PostgresDialect) {
            return dialect.connect(url, properties(tls.mode()));
        }
        return PreferredTls.connect(
                hostNames().stream().allMatch(TlsMode::isLoopback),
                encrypted -> dialect.connect(url, properties(encrypted ? TlsMode.REQUIRED : TlsMode.DISABLED)));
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

    boolean appliesDdl() {
        return appliesDdl;
    }

    boolean firesTriggers() {
        return firesTriggers;
    }

    boolean fence() {
        return fence;
    }

    OnNewColumn onNewColumn() {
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
