package io.duckula.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import io.duckula.tls.TlsMode;
import io.duckula.tls.TlsSettings;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.http.HttpHost;
import org.jspecify.annotations.Nullable;

/** A middleware's options. Each accessor throws {@link FatalException} if its option is malformed, and quotes no value. */
final class SearchSettings {
    private static final String TOMBSTONE_SECONDS = "tombstoneSeconds";
    private static final List<String> MEMBERS = List.of(
            "url", "user", "password", "apiKey", "tls.mode", "tls.ca", "tls.cert", "tls.key", TOMBSTONE_SECONDS);
    private static final String PROPERTIES = "properties.";
    private static final String CONNECT_TIMEOUT = "common.es.http.connectTimeout";
    private static final String SOCKET_TIMEOUT = "common.es.http.socketTimeout";
    private static final String JOIN_FIELD = "common.es.assit.rela.key";
    private static final int DEFAULT_PORT = 9200;
    private static final int MAX_PORT = 65_535;
    /** Unlike {@code java.net.URI}, it takes the underscores of container names. */
    private static final Pattern URL = Pattern.compile(
            "(?:(?<scheme>https?)://)?(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?(?<path>(?:/[\\w.~-]+)*/?)");

    private final Options written;
    private final Options options;

    private record Url(HttpHost host, String path) {}

    SearchSettings(Options options) {
        this.written = options;
        this.options = options.spelledAs(MEMBERS);
    }

    /** What is wrong, leaving aside the values that only the job can resolve. */
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        Map<String, String> known = new HashMap<>();
        for (String key : options.keys()) {
            String value = requireNonNull(options.get(key));
            if (!value.contains("${")
                    || !(key.equals(TOMBSTONE_SECONDS) || key.equals("tls.mode") || key.startsWith(PROPERTIES))) {
                known.put(key, value);
            }
            if (!key.startsWith(PROPERTIES) && !MEMBERS.contains(key)) {
                findings.add(Finding.error(
                                "Elasticsearch has no field " + key + ".",
                                Spelling.suggest(
                                        key,
                                        Stream.concat(MEMBERS.stream(), Stream.of("properties"))
                                                .toList()))
                        .about(key));
            }
        }
        SearchSettings literal = new SearchSettings(Options.of(known));
        List<Runnable> checks = new ArrayList<>(List.of(
                literal::authorization,
                literal::tombstoneLifetime,
                literal::connectTimeoutMillis,
                literal::socketTimeoutMillis));
        if (!known.getOrDefault("url", "").contains("${")) {
            checks.add(literal::tls);
        }
        literal.properties().forEach((name, value) -> {
            if (AutoCreation.isProperty(name)) {
                checks.add(() -> AutoCreation.ofProperty(name, value));
            } else if (!List.of(CONNECT_TIMEOUT, SOCKET_TIMEOUT, JOIN_FIELD).contains(name)) {
                findings.add(
                        Finding.warning(Code.INVALID_INPUT, "The property " + name + " has no effect.", "Remove it.")
                                .about(PROPERTIES + name));
            }
        });
        checks.forEach(check -> findings.addAll(ElasticsearchPlugin.faultOf(written, check)));
        return findings;
    }

    Map<String, String> properties() {
        return options.section("properties");
    }

    List<HttpHost> hosts() {
        return urls().stream().map(Url::host).toList();
    }

    /** What a proxy wants before every path; often nothing. */
    String pathPrefix() {
        return urls().get(0).path().replaceFirst("/+$", "");
    }

    private List<Url> urls() {
        String text = options.get("url");
        if (text == null || text.isBlank()) {
            throw new OptionException(
                    "url", "The field url is missing.", "Add it, such as url: http://127.0.0.1:9200.");
        }
        return Stream.of(text.split(",", -1)).map(String::strip).map(this::url).toList();
    }

    private Url url(String text) {
        if (text.contains("@")) {
            throw new OptionException("url", "The url holds a login.", "Give it as user and password instead.");
        }
        Matcher parts = URL.matcher(text);
        if (!parts.matches() || (parts.group("port") != null && Integer.parseInt(parts.group("port")) > MAX_PORT)) {
            throw new OptionException(
                    "url",
                    "The url is malformed.",
                    "Write http://HOST:PORT or https://HOST:PORT, with commas between nodes.");
        }
        boolean encrypted = TlsSettings.ofVerifying(options.section("tls"), TlsMode.DISABLED)
                .isEnabled();
        String scheme = parts.group("scheme");
        int usualPort = scheme == null ? DEFAULT_PORT : -1;
        return new Url(
                new HttpHost(
                        parts.group("host"),
                        parts.group("port") == null ? usualPort : Integer.parseInt(parts.group("port")),
                        scheme != null ? scheme : encrypted ? "https" : "http"),
                parts.group("path"));
    }

    /** Holds for the urls with https. Reads no file. */
    TlsSettings tls() {
        Map<String, String> members = options.section("tls");
        TlsSettings tls = TlsSettings.ofVerifying(members, TlsMode.VERIFY_IDENTITY);
        if (plainHosts().isEmpty() != tls.isEnabled() && !members.isEmpty()) {
            throw new OptionException(
                    "tls." + members.keySet().iterator().next(),
                    "The url and the field tls disagree on whether to encrypt.",
                    "Use https:// with TLS, and http:// without.");
        }
        return tls;
    }

    private List<HttpHost> plainHosts() {
        return hosts().stream()
                .filter(host -> host.getSchemeName().equals("http"))
                .toList();
    }

    /** What {@code check} says of the connections, if one is plain. */
    Optional<Finding> tlsWarning() {
        return TlsMode.DISABLED.warning(
                "Elasticsearch at " + plainHosts().stream().map(HttpHost::toURI).collect(Collectors.joining(", ")),
                plainHosts().stream().map(HttpHost::getHostName).toList());
    }

    /** The value of the header, or null without a login. */
    @Nullable
    String authorization() {
        String user = options.get("user");
        String password = options.get("password");
        String apiKey = options.get("apiKey");
        if ((user == null) != (password == null)) {
            throw new OptionException(
                    user == null ? "password" : "user",
                    "Only one of user and password is set.",
                    "Set both, or neither.");
        }
        if (apiKey == null) {
            return user == null ? null : "Basic " + base64(user + ":" + password);
        }
        if (user != null) {
            throw new OptionException("apiKey", "Both apiKey and user are set.", "Keep one way to log in.");
        }
        return "ApiKey " + (apiKey.contains(":") ? base64(apiKey.strip()) : apiKey.replaceAll("\\s", ""));
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    Duration tombstoneLifetime() {
        return Duration.ofSeconds(number(TOMBSTONE_SECONDS, 600));
    }

    int connectTimeoutMillis() {
        return number(PROPERTIES + CONNECT_TIMEOUT, 10_000);
    }

    /** By default longer than the minute for which a server waits for a shard, so that its answer arrives. */
    int socketTimeoutMillis() {
        return number(PROPERTIES + SOCKET_TIMEOUT, 120_000);
    }

    /** The name of the join field in indexes that are created. */
    String joinField() {
        return properties().getOrDefault(JOIN_FIELD, "tams_relations");
    }

    private int number(String key, int fallback) {
        String text = options.get(key);
        return text == null ? fallback : Numbers.atLeast(1, text, key, "The field " + key);
    }
}
