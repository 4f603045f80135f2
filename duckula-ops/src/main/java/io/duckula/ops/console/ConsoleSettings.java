package io.duckula.ops.console;

import io.duckula.common.Installation;
import io.duckula.common.text.PropertiesFile;
import io.duckula.common.text.UserInput;
import io.duckula.ops.monitor.WebhookClient;
import io.duckula.ops.monitor.WebhookFormat;
import io.duckula.plugin.InvalidInputException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The console's settings. One named {@code tls.key} comes from the variable {@code DUCKULA_CONSOLE_TLS_KEY}, else from
 * {@code duckula.console.tls.key} in {@code duckula-ops.properties}.
 */
public final class ConsoleSettings {
    private static final int DEFAULT_PORT = 8080;
    private static final int HIGHEST_PORT = 65_535;
    private static final int DAY_SECONDS = 86_400;

    /** Every key of the file, the scheduler's too. */
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                                    "host",
                                    "port",
                                    "tls.cert",
                                    "tls.key",
                                    "proxy",
                                    "path",
                                    "first.password",
                                    "session.minutes",
                                    "lag.seconds",
                                    "webhook.url",
                                    "webhook.format",
                                    "webhook.secret",
                                    "webhook.after.seconds",
                                    "upload.megabytes")
                            .map(ConsoleSettings::property),
                    Stream.of("pattern", "standalone", "claimname").map(name -> "duckula.ops.starttask." + name))
            .toList();

    private final Map<String, String> environment;
    private final Path path;
    private final PropertiesFile file;

    private ConsoleSettings(Map<String, String> environment, Path path, PropertiesFile file) {
        this.environment = Map.copyOf(environment);
        this.path = path;
        this.file = file;
    }

    /** The settings in the environment and in the installation's {@code conf} folder. */
    public static ConsoleSettings resolve(Map<String, String> environment, Installation installation) {
        Path path = installation.conf().resolve("duckula-ops.properties");
        return new ConsoleSettings(environment, path, PropertiesFile.read(path).only(KEYS));
    }

    /** These settings with another port; 0 stands for any free one. */
    public ConsoleSettings withPort(int port) {
        return with("port", Integer.toString(port));
    }

    /** These settings with one replaced, as by an option on the command line. */
    public ConsoleSettings with(String name, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.put(variable(name), value);
        return new ConsoleSettings(changed, path, file);
    }

    /** The variables that the console was started with. */
    public Map<String, String> environment() {
        return environment;
    }

    /** The address to listen on. */
    public String host() {
        return Objects.requireNonNullElse(get("host"), "127.0.0.1");
    }

    public int port() {
        return number("port", DEFAULT_PORT, 0, HIGHEST_PORT);
    }

    /** The prefix of every address, such as {@code /duckula}; empty for none. */
    public String path() {
        String value = Objects.requireNonNullElse(get("path"), "");
        String prefix = ("/" + value).replaceAll("/+", "/").replaceFirst("/$", "");
        if (!prefix.matches("(/[\\w~-][\\w.~-]*)*")) {
            throw refuse("path", "is " + UserInput.quote(value) + ".", "Write a prefix such as /duckula.");
        }
        return prefix;
    }

    /** How long a login lasts without a request. */
    public int sessionMinutes() {
        return number("session.minutes", 60, 1, 10_080);
    }

    /** The size of the largest upload. */
    public long maxUploadBytes() {
        return (long) number("upload.megabytes", 64, 1, 2048) << 20;
    }

    /** Whether every request comes through a proxy, whose {@code X-Forwarded-*} headers can then be believed. */
    public boolean isBehindProxy() {
        String value = Objects.requireNonNullElse(get("proxy"), "false").toLowerCase(Locale.ROOT);
        if (!value.matches("true|yes|false|no")) {
            throw refuse("proxy", "is " + UserInput.quote(value) + ".", "Write true or false.");
        }
        return value.matches("true|yes");
    }

    Duration allowedLag() {
        return Duration.ofSeconds(number("lag.seconds", 60, 1, DAY_SECONDS));
    }

    Duration webhookHold() {
        return Duration.ofSeconds(number("webhook.after.seconds", 30, 0, DAY_SECONDS));
    }

    /** Empty if there is no webhook. */
    public Optional<WebhookClient> webhook() {
        URI address = webhookAddress();
        if (address == null) {
            return Optional.empty();
        }
        String named = get("webhook.format");
        WebhookFormat format = named == null
                ? WebhookFormat.ofHost(address.getHost())
                : Stream.of(WebhookFormat.values())
                        .filter(each -> each.name().equalsIgnoreCase(named))
                        .findFirst()
                        .orElseThrow(() -> refuse(
                                "webhook.format",
                                "is " + UserInput.quote(named) + ".",
                                "Write json, slack, dingtalk or feishu."));
        return Optional.of(new WebhookClient(address, format, get("webhook.secret")));
    }

    /** As {@link WebhookClient#test}. */
    public String testWebhook() {
        return webhook()
                .orElseThrow(
                        () -> refuse("webhook.url", "is not set.", "Set it to the address that is to get the alerts."))
                .test();
    }

    /** Null if there is no webhook. The error does not repeat the address, which may hold a token. */
    @Nullable
    URI webhookAddress() {
        String text = get("webhook.url");
        if (text == null) {
            return null;
        }
        try {
            return HttpRequest.newBuilder(URI.create(text)).build().uri();
        } catch (IllegalArgumentException e) {
            throw refuse("webhook.url", "is not a web address.", "Write one that begins with http:// or https://.");
        }
    }

    /** A setting by its short name, or null if it is unset. */
    public @Nullable String get(String name) {
        String value = PropertiesFile.setting(environment.get(variable(name)));
        return value != null ? value : file.get(property(name));
    }

    /**
     * A whole number within bounds.
     *
     * @throws InvalidInputException if it is set to anything else
     */
    public int number(String name, int fallback, int least, int most) {
        String value = get(name);
        if (value == null) {
            return fallback;
        }
        if (!value.matches("[0-9]{1,9}") || Integer.parseInt(value) < least || Integer.parseInt(value) > most) {
            throw refuse(
                    name, "is " + UserInput.quote(value) + ".", "Write a number from " + least + " to " + most + ".");
        }
        return Integer.parseInt(value);
    }

    /** A file that a setting names, relative to the {@code conf} folder; null if it is unset. */
    public @Nullable Path file(String name) {
        String value = get(name);
        return value == null ? null : path.resolveSibling(value);
    }

    /** The error for a setting, which says where it can be set. The problem completes "The setting ...". */
    public InvalidInputException refuse(String name, String problem, String cure) {
        return new InvalidInputException(
                "The console's " + name + " " + problem,
                cure + " It comes from " + variable(name) + ", else from " + property(name) + " in " + path + ".");
    }

    private static String property(String name) {
        return "duckula.console." + name;
    }

    private static String variable(String name) {
        return property(name).toUpperCase(Locale.ROOT).replace('.', '_');
    }
}
