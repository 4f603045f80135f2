package io.duckula.common.secret;

import io.duckula.common.text.TextFiles;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where this machine's key comes from: a variable, else a file that only its owner can read. */
final class KeySource {
    static final String VARIABLE = "DUCKULA_SECRET_KEY";
    private static final int SHORTEST = 32;

    private final String variable;
    private final Path file;

    KeySource(Map<String, String> environment, Path data) {
        this.variable = UserInput.trim(environment.getOrDefault(VARIABLE, ""));
        this.file = data.toAbsolutePath().resolve("secret.key");
    }

    Path file() {
        return file;
    }

    boolean isVariable() {
        return !variable.isEmpty();
    }

    /** The key, or null if this machine has none yet. */
    @Nullable
    SecretKey find() {
        if (!variable.isEmpty()) {
            return key(variable, "The variable " + VARIABLE);
        }
        return Files.notExists(file) ? null : readFile();
    }

    /** The key, else one that ends with this process, for what is compared and never stored. */
    SecretKey findOrStandIn() {
        SecretKey key = find();
        return key != null ? key : StandIn.KEY;
    }

    private static final class StandIn {
        static final SecretKey KEY = new SecretKey(randomMaterial());
    }

    private static String randomMaterial() {
        byte[] random = new byte[SHORTEST];
        new SecureRandom().nextBytes(random);
        return Base64.getEncoder().encodeToString(random);
    }

    SecretKey findOrCreate() {
        SecretKey key = find();
        if (key != null) {
            return key;
        }
        SecretFile.createIfAbsent(file, randomMaterial(), "Make DUCKULA_DATA writable, or set " + VARIABLE + ".");
        return readFile();
    }

    /** The text from which the key is made. */
    String material() {
        findOrCreate();
        return variable.isEmpty() ? UserInput.trim(TextFiles.read(file)) : variable;
    }

    private SecretKey readFile() {
        return key(UserInput.trim(TextFiles.read(file)), "The key file " + file);
    }

    private static SecretKey key(String material, String origin) {
        if (material.length() < SHORTEST) {
            throw new InvalidInputException(
                    origin + " holds fewer than " + SHORTEST + " characters.",
                    "Use a random key, such as the output of: openssl rand -base64 32");
        }
        return new SecretKey(material);
    }
}
