package io.duckula.redis;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A middleware's options. No message quotes a value, which may be a secret. */
final class Settings {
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
            "streamLength");
    private static final int DEFAULT_TIMEOUT_MILLIS = 30_000;

    /** Whom to log in as; without a password, nobody. */
    static final class Login {
        final @Nullable String user;
        final @Nullable String password;

        Login(@Nullable String user, @Nullable String password) {
            if (user != null && password == null) {
                throw new FatalException("A Redis user is given without a password.", "Add the password.");
            }
            this.user = user;
            this.password = password;
        }
    }

    private final RedisUrl url;
    private final Tls tls;
    private final Login login;
    private final Login sentinelLogin;
    private final int timeoutMillis;
    private final int streamLength;

    /** Reads no file. Throws {@link FatalException} if the options cannot be used. */
    Settings(Options written) {
        Options options = written.spelledAs(KEYS);
        url = RedisUrl.parse(options.get("url"));
        tls = new Tls(options.section("tls"), url.encrypted());
        login = new Login(options.get("user"), options.get("password"));
        sentinelLogin = new Login(options.get("sentinelUser"), options.get("sentinelPassword"));
        timeoutMillis = number(options, "timeoutMs", DEFAULT_TIMEOUT_MILLIS);
        streamLength = number(options, "streamLength", 0);
    }

    static List<Finding> findings(Options written) {
        Options options = written.spelledAs(KEYS);
        List<Finding> findings = new ArrayList<>();
        Map<String, String> judged = new HashMap<>();
        for (String key : options.keys()) {
            String value = requireNonNull(options.get(key));
            if (!KEYS.contains(key)) {
                findings.add(
                        Finding.error("A Redis middleware has no option '" + key + "'.", Spelling.suggest(key, KEYS)));
            } else if (!value.contains("${")) {
                judged.put(key, value);
            } else {
                judged.put(key, standIn(key));
            }
        }
        try {
            new Settings(Options.of(judged));
        } catch (FatalException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    /** A valid value in the place of a reference, which has its own only when the job connects. */
    private static String standIn(String key) {
        return switch (key) {
            case "url" -> "redis://host";
            case "tls.mode" -> "verify_identity";
            default -> "1";
        };
    }

    private static int number(Options options, String key, int otherwise) {
        String text = options.get(key);
        if (text != null && !text.matches("[1-9]\\d{0,8}")) {
            throw new FatalException("The Redis option " + key + " is not a count.", "Give a whole number above 0.");
        }
        return text == null ? otherwise : Integer.parseInt(text);
    }

    RedisUrl url() {
        return url;
    }

    Tls tls() {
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

    /** About how many entries a stream keeps; 0 for all. */
    int streamLength() {
        return streamLength;
    }
}
