package io.duckula.kafka.support;

import io.duckula.plugin.Code;
import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Judges a middleware's options without the network or its files. No finding quotes a value, which may be a secret. */
public final class OptionCheck {
    private static final String PROPERTIES = "properties.";
    private static final List<String> KEYS =
            List.of("url", "user", "password", "tls.mode", "tls.ca", "tls.cert", "tls.key", "fence");
    private static final Map<String, ConfigDef.ConfigKey> PRODUCER_KEYS =
            ProducerConfig.configDef().configKeys();
    private static final Map<String, ConfigDef.ConfigKey> CONSUMER_KEYS =
            ConsumerConfig.configDef().configKeys();

    private final List<Finding> findings = new ArrayList<>();

    private OptionCheck() {}

    public static List<Finding> findings(Options options) {
        OptionCheck check = new OptionCheck();
        options.keys().forEach(check::checkKey);
        options.section("properties").forEach(check::checkProperty);
        String url = options.get("url");
        if (url == null || !isReference(url)) {
            check.attempt(options, () -> Brokers.parse(url));
        }
        check.attempt(options, () -> new Security(options));
        if (!isReference(String.valueOf(options.get("fence")))) {
            check.attempt(options, () -> options.flag("fence", true));
        }
        return List.copyOf(check.findings);
    }

    /** A reference to a variable or a file has its value only when the job connects. */
    private static boolean isReference(String value) {
        return value.contains("${");
    }

    private void attempt(Options options, Runnable parse) {
        try {
            parse.run();
        } catch (OptionException e) {
            findings.add(e.toFinding(options));
        }
    }

    private void checkKey(String key) {
        if (KEYS.contains(key) || key.startsWith(PROPERTIES)) {
            return;
        }
        String cure = PRODUCER_KEYS.containsKey(key)
                ? "Move it under `properties`."
                : Spelling.suggest(
                        key,
                        Stream.concat(KEYS.stream(), Stream.of("properties")).toList());
        findings.add(Finding.error("A Kafka middleware has no option '" + key + "'.", cure)
                .about(key));
    }

    private void checkProperty(String name, String value) {
        String subject = "The Kafka property '" + name + "'";
        ConfigDef.ConfigKey definition = PRODUCER_KEYS.getOrDefault(name, CONSUMER_KEYS.get(name));
        if (ClientSettings.FIXED_FOR_CONSUMERS.containsKey(name) || name.equals(ConsumerConfig.GROUP_ID_CONFIG)) {
            findings.add(Finding.warning(
                            Code.INVALID_INPUT,
                            subject + " is ignored, because a consumer sets it itself.",
                            "Remove it. A consumer's spec names its `group`, and its start in `from`.")
                    .about(PROPERTIES + name));
        } else if (definition == null) {
            String nearest = Spelling.nearest(name, new TreeSet<>(PRODUCER_KEYS.keySet()));
            findings.add(Finding.warning(
                            Code.INVALID_INPUT,
                            subject + " is unknown to Kafka's clients.",
                            (nearest == null ? "" : "Did you mean '" + nearest + "'? ")
                                    + "Remove it unless a class of yours reads it.")
                    .about(PROPERTIES + name));
        } else if (!isReference(value)) {
            String objection =
                    isValid(definition, value) ? objection(name, value.trim()) : "must be " + expected(definition);
            if (objection != null) {
                findings.add(
                        Finding.error(subject + " " + objection + ".", "Correct it, or remove it from `properties`.")
                                .about(PROPERTIES + name));
            }
        }
    }

    private static boolean isValid(ConfigDef.ConfigKey definition, String value) {
        try {
            Object parsed = ConfigDef.parseType(definition.name, value, definition.type);
            if (definition.validator != null) {
                definition.validator.ensureValid(definition.name, parsed);
            }
            return true;
        } catch (ConfigException invalid) {
            return false;
        }
    }

    private static String expected(ConfigDef.ConfigKey definition) {
        return "a valid " + definition.type.name().toLowerCase(Locale.ROOT)
                + (definition.validator == null ? "" : ": " + definition.validator);
    }

    /** Why a valid setting would break the promise of no loss and order per key; null if it would not. */
    private static @Nullable String objection(String name, String value) {
        return switch (name) {
            case ProducerConfig.ACKS_CONFIG ->
                value.equals("all") || value.equals("-1")
                        ? null
                        : "must be all, or a broker's crash could lose acknowledged changes";
            case ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG ->
                Boolean.parseBoolean(value) ? null : "must be true, or a retry could reorder a row's changes";
            case ProducerConfig.RETRIES_CONFIG ->
                Integer.parseInt(value) > 0 ? null : "must be above 0 for an idempotent producer";
            case ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION ->
                Integer.parseInt(value) <= 5 ? null : "must be at most 5 for an idempotent producer";
            case ProducerConfig.TRANSACTIONAL_ID_CONFIG -> "cannot be set, because each job has an id of its own";
            case ProducerConfig.BOOTSTRAP_SERVERS_CONFIG -> "cannot be set, because `url` names the brokers";
            case ProducerConfig.PARTITIONER_CLASS_CONFIG ->
                "cannot be set, because the rule's splitkey chooses the partition";
            case ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG ->
                "cannot be set, because the job's `serializer` chooses the format";
            default -> null;
        };
    }
}
