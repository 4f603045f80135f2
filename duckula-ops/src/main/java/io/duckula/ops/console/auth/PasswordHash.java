package io.duckula.ops.console.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.security.GeneralSecurityException;
import java.text.Normalizer;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** What is stored of a password. It names its own algorithm and cost, so that both can be raised. */
record PasswordHash(String algorithm, int iterations, String salt, String hash) {
    private static final Code FAILURE = Code.of("console-password-hash");
    private static final String ALGORITHM = "PBKDF2WithHmacSHA512";
    private static final int ITERATIONS = 220_000;
    private static final int HASH_BITS = 256;
    private static final int SALT_LENGTH = 24;
    private static final int SHORTEST = 10;
    private static final int LONGEST = 256;

    /** No password matches it. Trying it takes as long as a real one, which hides whether a user exists. */
    static final PasswordHash NONE = new PasswordHash(ALGORITHM, ITERATIONS, "none", "");

    /**
     * Hashes a new password.
     *
     * @throws InvalidInputException if it is too short or too long
     */
    static PasswordHash of(String password) {
        int length = password.codePointCount(0, password.length());
        if (length < SHORTEST || length > LONGEST || password.isBlank()) {
            throw new InvalidInputException(
                    "The password is too " + (length > LONGEST ? "long." : "short."),
                    "Use " + SHORTEST + " to " + LONGEST + " characters.");
        }
        String salt = RandomTokens.random(SALT_LENGTH);
        return new PasswordHash(ALGORITHM, ITERATIONS, salt, derive(ALGORITHM, ITERATIONS, salt, password));
    }

    boolean matches(String password) {
        return RandomTokens.same(hash, derive(algorithm, iterations, salt, password));
    }

    private static String derive(String algorithm, int iterations, String salt, String password) {
        // Keyboards differ in how they compose accents, and input methods in the width of what they type.
        char[] typed = Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
        try {
            return HexFormat.of()
                    .formatHex(SecretKeyFactory.getInstance(algorithm)
                            .generateSecret(new PBEKeySpec(typed, salt.getBytes(UTF_8), iterations, HASH_BITS))
                            .getEncoded());
        } catch (GeneralSecurityException e) {
            throw new FatalException(
                    FAILURE,
                    "This Java cannot hash a password with " + algorithm + ".",
                    "Use a standard JDK, or set the password again with 'duckula user reset-password NAME'.",
                    e);
        }
    }

    @Override
    public String toString() {
        return "(hidden)";
    }
}
