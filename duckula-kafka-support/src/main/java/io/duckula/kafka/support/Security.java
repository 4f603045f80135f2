package io.duckula.kafka.support;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;

/** Turns {@code tls}, {@code user} and {@code password} into client properties, which {@code properties} may override. */
final class Security {
    private enum Mode {
        DISABLED,
        /** Kafka's client cannot skip the certificate chain, so this verifies as much as {@link #VERIFY_CA}. */
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY
    }

    private final Map<String, String> tls;
    private final Mode mode;
    private final Map<String, String> login;
    private final String protocol;

    /** Reads no file. Throws {@link FatalException} if the options contradict each other. */
    Security(Options options) {
        tls = options.section("tls");
        mode = mode(tls);
        login = login(options);
        Map<String, String> properties = new HashMap<>(login);
        properties.putAll(options.section("properties"));
        protocol = protocol(properties, mode != Mode.DISABLED);
        if (tls.containsKey("cert") != tls.containsKey("key")) {
            throw new FatalException("Only one of tls.cert and tls.key is set.", "Set both, or neither.");
        }
    }

    private static Mode mode(Map<String, String> tls) {
        String name = tls.get("mode");
        if (name == null) {
            return tls.isEmpty() ? Mode.DISABLED : Mode.VERIFY_IDENTITY;
        }
        return Arrays.stream(Mode.values())
                .filter(mode -> mode.name().replace("_", "").equalsIgnoreCase(name.replaceAll("[-_ ]", "")))
                .findFirst()
                .orElseThrow(() -> new FatalException(
                        "Kafka has no such tls.mode.", "Use disabled, required, verify_ca or verify_identity."));
    }

    private static Map<String, String> login(Options options) {
        String user = options.get("user");
        String password = options.get("password");
        if (user == null && password == null) {
            return Map.of();
        }
        if (user == null || password == null) {
            throw new FatalException("Only one of user and password is set.", "Set both, or neither.");
        }
        String mechanism = options.section("properties").getOrDefault(SaslConfigs.SASL_MECHANISM, "PLAIN");
        String module = "org.apache.kafka.common.security."
                + (mechanism.startsWith("SCRAM") ? "scram.ScramLoginModule" : "plain.PlainLoginModule");
        String jaas = module + " required username=" + quote(user) + " password=" + quote(password) + ";";
        return Map.of(SaslConfigs.SASL_MECHANISM, mechanism, SaslConfigs.SASL_JAAS_CONFIG, jaas);
    }

    private static String quote(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    private static String protocol(Map<String, String> properties, boolean encrypted) {
        String given = properties.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG);
        if (given != null) {
            String protocol = given.trim().toUpperCase(Locale.ROOT);
            if (encrypted && protocol.endsWith("PLAINTEXT")) {
                throw new FatalException(
                        "`tls` asks for TLS, but the property security.protocol turns it off.",
                        "Remove one of the two.");
            }
            return protocol;
        }
        boolean sasl = properties.containsKey(SaslConfigs.SASL_MECHANISM)
                || properties.containsKey(SaslConfigs.SASL_JAAS_CONFIG);
        if (sasl && !encrypted) {
            throw new FatalException(
                    "The middleware has a SASL login, but nothing says whether to encrypt it.",
                    "Add `tls`, or set the property security.protocol to SASL_SSL or SASL_PLAINTEXT.");
        }
        return (sasl ? "SASL_" : "") + (encrypted ? "SSL" : "PLAINTEXT");
    }

    boolean isEncrypted() {
        return protocol.endsWith("SSL");
    }

    /** Reads the PEM files. */
    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>(login);
        properties.put(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, protocol);
        if (mode == Mode.DISABLED) {
            return properties;
        }
        if (mode != Mode.VERIFY_IDENTITY) {
            properties.put(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, "");
        }
        if (tls.containsKey("ca")) {
            properties.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, read("ca"));
        }
        if (tls.containsKey("cert")) {
            properties.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, read("cert"));
            properties.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, readKey());
        }
        return properties;
    }

    private String readKey() {
        String key = read("key");
        if (key.contains("BEGIN RSA PRIVATE KEY") || key.contains("BEGIN EC PRIVATE KEY")) {
            throw new FatalException(
                    "Kafka cannot read the file of tls.key, which is not in PKCS#8 form.",
                    "Convert it with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        return key;
    }

    private String read(String member) {
        String path = requireNonNull(tls.get(member));
        if (path.contains("-----BEGIN")) {
            throw new FatalException("tls." + member + " holds PEM text.", "Give the path of a file instead.");
        }
        try {
            return Files.readString(Path.of(path), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new FatalException(
                    "Cannot read " + path + ", the file of tls." + member + ".",
                    "Give the path of a PEM file that the job may read on the machine where it runs.",
                    e);
        }
    }
}
