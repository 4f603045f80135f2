package io.duckula.common.secret;

import static java.util.Objects.requireNonNull;

import io.duckula.common.text.TextFiles;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where this machine's key comes from: a variable, else a file that only its owner can read. During a rotation there is also a
 * next key. A process remembers each key that it has seen, since what it has read earlier may still be encrypted with that.
 */
final class KeySource {
    static final String VARIABLE = "DUCKULA_SECRET_KEY";
    static final String NEXT_VARIABLE = "DUCKULA_NEXT_SECRET_KEY";

    private static final int SHORTEST = 32;

    private final String variable;
    private final Path file;
    private final String nextVariable;
    private final Path nextFile;
    private final Map<String, SecretKey> seen = new ConcurrentHashMap<>();
    private volatile @Nullable SecretKey adopted;

    KeySource(Map<String, String> environment, Path data) {
        this.variable = UserInput.trim(environment.getOrDefault(VARIABLE, ""));
        this.file = data.toAbsolutePath().resolve("secret.key");
        this.nextVariable = UserInput.trim(environment.getOrDefault(NEXT_VARIABLE, ""));
        this.nextFile = file.resolveSibling("secret.key.next");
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
        return adopted != null ? adopted : read(variable, VARIABLE, file);
    }

    /** The key that is to replace it, or null. */
    @Nullable
    SecretKey next() {
        SecretKey next = read(nextVariable, NEXT_VARIABLE, nextFile);
        SecretKey current = next == null ? null : find();
        return next == null || current == null || current.id().equals(next.id()) ? null : next;
    }

    /** Any key that this process has or has had. */
    @Nullable
    SecretKey withId(String id) {
        if (!seen.containsKey(id)) {
            find();
            next();
        }
        return seen.get(id);
    }

    void createNext() {
        SecretFile.createIfAbsent(
                nextFile, randomMaterial(), "Make DUCKULA_DATA writable, or set " + NEXT_VARIABLE + ".");
    }

    /** Makes this the key of the process, and of the machine if that keeps it in a file. The former one stays beside it, for old backups. */
    void adopt(SecretKey key) {
        adopted = key;
        SecretKey former = isVariable() ? null : read("", VARIABLE, file);
        SecretKey next = read("", NEXT_VARIABLE, nextFile);
        if (former != null
                && next != null
                && next.id().equals(key.id())
                && !former.id().equals(key.id())) {
            SecretFile.createIfAbsent(
                    file.resolveSibling("secret.key." + former.id()), former.material(), "Make DUCKULA_DATA writable.");
            SecretFile.replace(file, nextFile);
        }
    }

    private @Nullable SecretKey read(String value, String name, Path path) {
        if (!value.isEmpty()) {
            return key(value, "The variable " + name);
        }
        try {
            return Files.notExists(path) ? null : key(UserInput.trim(TextFiles.read(path)), "The key file " + path);
        } catch (InvalidInputException e) {
            // Another process may have just moved the next key into its place.
            if (Files.notExists(path)) {
                return null;
            }
            throw e;
        }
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
        return requireNonNull(find());
    }

    private SecretKey key(String material, String origin) {
        if (material.length() < SHORTEST) {
            throw new InvalidInputException(
                    origin + " holds fewer than " + SHORTEST + " characters.",
                    "Use a random key, such as the output of: openssl rand -base64 32");
        }
        SecretKey key = new SecretKey(material);
        seen.put(key.id(), key);
        return key;
    }
}
