package io.duckula.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys into ids and back, so that two keys never share an id. A key's values are joined with {@code -}; in all but
 * the last, {@code -} and {@code ~} get a {@code ~} before them. An id that the server would refuse, or that could be taken
 * for another's, is replaced by its hash.
 *
 * @param prefix a child's table and a colon; otherwise empty
 * @param before what the template puts before the key
 * @param after what the template puts after the key
 * @param taken the prefixes of the index's other kinds of document
 */
record DocumentIds(String prefix, String before, String after, List<String> taken) {
    private static final String HASHED = "~sha256~";
    private static final int MAX_BYTES = 512;
    private static final char SEPARATOR = '-';
    private static final char ESCAPE = '~';

    String of(List<String> key) {
        String plain = join(key);
        String id = isUsable(plain) ? plain : HASHED + sha256(plain);
        return prefix.isEmpty() ? id : prefix + id;
    }

    private String join(List<String> key) {
        if (key.size() == 1 && before.isEmpty() && after.isEmpty()) {
            return key.get(0);
        }
        StringBuilder joined = new StringBuilder(before);
        for (int i = 0; i < key.size() - 1; i++) {
            joined.append(key.get(i).replace("~", "~~").replace("-", "~-")).append(SEPARATOR);
        }
        return joined.append(key.get(key.size() - 1)).append(after).toString();
    }

    private boolean isUsable(String plain) {
        for (String other : taken) {
            if (plain.startsWith(other)) {
                return false;
            }
        }
        return !plain.isEmpty()
                && !plain.startsWith(HASHED)
                && (3 * (prefix.length() + plain.length()) <= MAX_BYTES
                        || (prefix + plain).getBytes(UTF_8).length <= MAX_BYTES);
    }

    /** Names the documents of an index that have ids of this form. */
    String area(String index) {
        String form = prefix + before + IdTemplate.PLAIN.text() + after;
        return "the index " + index + (form.equals(IdTemplate.PLAIN.text()) ? "" : ", under the ids " + form);
    }

    boolean isHashed(String id) {
        return id.startsWith(prefix + HASHED);
    }

    /** The key of this many values that has the id; null if there is none, or the id is hashed. */
    @Nullable
    List<String> keyOf(String id, int values) {
        int end = id.length() - after.length();
        int at = prefix.length() + before.length();
        if (at > end) {
            return null;
        }
        List<String> key = new ArrayList<>();
        StringBuilder value = new StringBuilder();
        while (key.size() < values - 1 && at < end) {
            char next = id.charAt(at++);
            if (next == SEPARATOR) {
                key.add(value.toString());
                value.setLength(0);
            } else {
                value.append(next == ESCAPE && at < end ? id.charAt(at++) : next);
            }
        }
        key.add(id.substring(at, end));
        return key.size() == values && of(key).equals(id) ? key : null;
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
