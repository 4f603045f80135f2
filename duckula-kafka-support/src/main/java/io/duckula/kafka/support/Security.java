package io.duckula.kafka.support;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.tls.PemFiles;
import io.duckula.tls.TlsCodes;
import io.duckula.tls.TlsMode;
import io.duckula.tls.TlsSettings;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;

/** Turns {@code tls}, {@code user} and {@code password} into client properties, which {@code properties} may override. */
final class Security {
    private final TlsSettings tls;
    private final Map<String, String> login;
    private final String protocol;

    /** Reads no file. Throws {@link FatalException} if the options contradict each other. */
    Security(Options options) {
        tls = TlsSettings.ofVerifying(options.section("tls"), TlsMode.DISABLED);
        login = login(options);
        Map<String, String> properties = new HashMap<>(login);
        properties.putAll(options.section("properties"));
        protocol = protocol(options, properties, tls.isEnabled());
    }

    private static Map<String, String> login(Options options) {
        String user = options.get("user");
        String password = options.get("password");
        if (user == null && password == null) {
            return Map.of();
        }
        if (user == null || password == null) {
            throw new OptionException(
                    user == null ? "password" : "user",
                    "Only one of user and password is set.",
                    "Set both, or neither.");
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

    private static String protocol(Options options, Map<String, String> properties, boolean encrypted) {
        String given = properties.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG);
        if (given != null) {
            String protocol = given.trim().toUpperCase(Locale.ROOT);
            if (encrypted && protocol.endsWith("PLAINTEXT")) {
                throw new OptionException(
                        "properties.security.protocol",
                        "`tls` asks for TLS, but the property security.protocol turns it off.",
                        "Remove one of the two.");
            }
            return protocol;
        }
        boolean sasl = properties.containsKey(SaslConfigs.SASL_MECHANISM)
                || properties.containsKey(SaslConfigs.SASL_JAAS_CONFIG);
        if (sasl && !encrypted) {
            throw new OptionException(
                    Stream.of("user", "properties.sasl.jaas.config")
                            .filter(key -> options.get(key) != null)
                            .findFirst()
                            .orElse("properties.sasl.mechanism"),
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
        if (tls.mode() == TlsMode.VERIFY_CA) {
            properties.put(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, "");
        }
        PemFiles files = tls.files();
        if (files.ca() != null) {
            properties.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, PemFiles.text("ca", files.ca()));
        }
        if (tls.isEnabled() && files.cert() != null && files.key() != null) {
            properties.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, PemFiles.text("cert", files.cert()));
            properties.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, readKey(files.key()));
        }
        return properties;
    }

    private static String readKey(String path) {
        String key = PemFiles.text("key", path);
        if (key.contains("BEGIN RSA PRIVATE KEY") || key.contains("BEGIN EC PRIVATE KEY")) {
            throw new FatalException(
                    TlsCodes.FILES,
                    "Kafka cannot read the file of tls.key, which is not in PKCS#8 form.",
                    "Convert it with: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
        }
        return key;
    }
}
