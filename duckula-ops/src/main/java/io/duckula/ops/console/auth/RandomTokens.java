package io.duckula.ops.console.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes and compares random texts that cannot be guessed. */
public final class RandomTokens {
    /** Without the characters that are mistaken for each other, so that a first password can be typed. */
    private static final String ALPHABET = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";

    private static final SecureRandom RANDOM = new SecureRandom();

    private RandomTokens() {}

    /** Letters and digits, each worth 5.8 bits. */
    public static String random(int length) {
        return RANDOM.ints(length, 0, ALPHABET.length())
                .mapToObj(index -> ALPHABET.substring(index, index + 1))
                .collect(Collectors.joining());
    }

    /** Compares in a time that does not tell where the texts differ. */
    public static boolean same(String expected, @Nullable String shown) {
        return shown != null && MessageDigest.isEqual(shown.getBytes(UTF_8), expected.getBytes(UTF_8));
    }
}
