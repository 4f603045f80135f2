package io.duckula.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import io.duckula.tls.TlsMode;
import io.duckula.tls.TlsSettings;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** A middleware's options. No message quotes a value, which may be a secret. */
final class RedisSettings {
    private static final List<String> KEYS = List.of(
            "url",
            "user",
            "password",
            "sentinelUser",
            "sentinelPassword",
            "tls.mode",
            "tls.ca",
            "tls.cert",
            "tls.key",
            "timeoutMs",
            "streamLength",
            "fence");
    private static final Pattern LOGIN_IN_URL =
            Pattern.compile("(?s)(?<scheme>[a-z-]+://)(?:(?<user>[^:]*):)?(?<password>.*)@(?<rest>[^@]*)");
    private static final int DEFAULT_TIMEOUT_MILLIS = 30_000;

    /** Whom to log in as; without a password, nobody. */
    static final class Login {
        final @Nullable String user;
        final @Nullable String password;

        Login(Options options, String userOption, String passwordOption) {
            user = options.get(userOption);
            password = options.get(passwordOption);
            if (user != null && password == null) {
                throw new OptionException(userOption, "A Redis user is given without a password.", "Add the password.");
            }
        }
    }

    private final RedisUrl url;
    private final TlsSettings tls;
    private final Login login;
    private final Login sentinelLogin;
    private final int timeoutMillis;
    private final int streamLength;
    private final boolean fence;

    /** Reads no file. Throws {@link FatalException} if the options cannot be used. */
    RedisSettings(Options written) {
        Options options = withoutLoginInUrl(written.spelledAs(KEYS));
        url = RedisUrl.parse(options.get("url"));
        tls = TlsSettings.ofVerifying(
                options.section("tls"), url.encrypted() ? TlsMode.VERIFY_IDENTITY : TlsMode.DISABLED);
        if (url.encrypted() && !tls.isEnabled()) {
            throw new OptionException(
                    "tls.mode", "The url asks for TLS, but tls.mode turns it off.", "Change one of the two.");
        }
        login = new Login(options, "user", "password");
        sentinelLogin = new Login(options, "sentinelUser", "sentinelPassword");
        timeoutMillis = number(options, "timeoutMs", DEFAULT_TIMEOUT_MILLIS);
        streamLength = number(options, "streamLength", 0);
        fence = options.flag("fence", true);
    }

    /** Moves the login of {@code redis://USER:PASSWORD@HOST} to its own options. As in any URL, {@code %40} stands for {@code @}. */
    private static Options withoutLoginInUrl(Options options) {
        Matcher login =
                LOGIN_IN_URL.matcher(Objects.toString(options.get("url"), "").strip());
        if (!login.matches()) {
            return options;
        }
        if (options.get("user") != null || options.get("password") != null) {
            throw new OptionException(
                    "url",
                    "The Redis url holds a login, and so do the fields user and password.",
                    "Keep one of the two.");
        }
        Map<String, String> moved = new HashMap<>();
        options.keys().forEach(key -> moved.put(key, requireNonNull(options.get(key))));
        moved.put("url", login.group("scheme") + login.group("rest"));
        for (String part : List.of("user", "password")) {
            String text = Objects.toString(login.group(part), "");
            if (!text.isEmpty()) {
                moved.put(
                        part,
                        URLDecoder.decode(
                                text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8));
            }
        }
        return Options.of(moved);
    }

    static List<Finding> findings(Options written) {
        Options options = written.spelledAs(KEYS);
        List<Finding> findings = new ArrayList<>();
        Map<String, String> judged = new HashMap<>();
        for (String key : options.keys()) {
            String value = requireNonNull(options.get(key));
            if (!KEYS.contains(key)) {
                findings.add(
                        Finding.error("A Redis middleware has no option '" + key + "'.", Spelling.suggest(key, KEYS))
                                .about(key));
            } else if (!value.contains("${")) {
                judged.put(key, value);
            } else {
                judged.put(key, standIn(key));
            }
        }
        try {
            new RedisSettings(Options.of(judged));
        } catch (OptionException e) {
            findings.add(e.toFinding(written));
        }
        return findings;
    }

    /** A valid value in the place of a reference, which has its own only when the job connects. */
    private static String standIn(String key) {
        return switch (key) {
            case "url" -> "redis://host";
            case "tls.mode" -> "verify_identity";
            case "fence" -> "true";
            default -> "1";
        };
    }

    private static int number(Options options, String key, int otherwise) {
        String text = options.get(key);
        if (text != null && !text.matches("[1-9]\\d{0,8}")) {
            throw new OptionException(
                    key, "The Redis option " + key + " is not a count.", "Give a whole number above 0.");
        }
        return text == null ? otherwise : Integer.parseInt(text);
    }

    RedisUrl url() {
        return url;
    }

    /** What {@code check} says of the connections to these servers, if they are plain. */
    Optional<Finding> tlsWarning(List<HostAndPort> servers) {
        return tls.mode()
                .warning(
                        "Redis at "
                                + servers.stream()
                                        .distinct()
                                        .map(HostAndPort::toString)
                                        .collect(Collectors.joining(",")),
                        servers.stream().map(HostAndPort::getHost).toList());
    }

    TlsSettings tls() {
        return tls;
    }

    Login login() {
        return login;
    }

    Login sentinelLogin() {
        return sentinelLogin;
    }

    int timeoutMillis() {
        return timeoutMillis;
    }

    boolean fence() {
        return fence;
    }

    /** About how many entries a stream keeps; 0 for all. */
    int streamLength() {
        return streamLength;
    }
}
