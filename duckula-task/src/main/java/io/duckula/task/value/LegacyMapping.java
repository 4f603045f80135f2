package io.duckula.task.value;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.TreeMap;

/** The code points of a legacy charset: a JDK charset, corrected by legacy-charsets.properties. Not thread-safe. */
final class LegacyMapping {
    static final char UNMAPPED = '?';

    private record Correction(long first, long last, int codePoint) {}

    private final CharsetDecoder base;
    private final NavigableMap<Long, Correction> corrections = new TreeMap<>();

    LegacyMapping(String charset) {
        List<String> words = List.of(definition(charset).split(" +", -1));
        base = Charset.forName(words.get(0)).newDecoder();
        for (String word : words.subList(1, words.size())) {
            String[] parts = word.split("[-:]", -1);
            long first = Long.parseLong(parts[0], 16);
            long last = Long.parseLong(parts[parts.length - 2], 16);
            int codePoint = word.endsWith("?") ? UNMAPPED : Integer.parseInt(parts[parts.length - 1], 16);
            corrections.put(first, new Correction(first, last, codePoint));
        }
    }

    private static String definition(String charset) {
        try (InputStream in = requireNonNull(LegacyMapping.class.getResourceAsStream("legacy-charsets.properties"))) {
            Properties definitions = new Properties();
            definitions.load(in);
            return requireNonNull(definitions.getProperty(charset), charset);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The character of a code, which lies in the Basic Multilingual Plane, or {@link #UNMAPPED}. */
    char character(int... codeBytes) {
        long code = 0;
        ByteBuffer encoded = ByteBuffer.allocate(codeBytes.length);
        for (int codeByte : codeBytes) {
            code = (code << 8) | codeByte;
            encoded.put((byte) codeByte);
        }
        Map.Entry<Long, Correction> nearest = corrections.floorEntry(code);
        if (nearest != null && code <= nearest.getValue().last()) {
            Correction range = nearest.getValue();
            return range.codePoint() == UNMAPPED ? UNMAPPED : (char) (range.codePoint() + code - range.first());
        }
        CharBuffer decoded = CharBuffer.allocate(codeBytes.length);
        boolean whole = base.reset().decode(encoded.flip(), decoded, true).isUnderflow();
        return whole && decoded.position() == 1 ? decoded.get(0) : UNMAPPED;
    }
}
