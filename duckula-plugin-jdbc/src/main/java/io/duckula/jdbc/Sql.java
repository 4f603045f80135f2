package io.duckula.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** SQL with its bound values. Users' data only ever enters through {@link #bind}. */
final class Sql {
    /** Room for quotes, an introducer, or a sign and a point. */
    private static final int BYTES_AROUND_VALUE = 12;

    /** A shorter text is taken at its worst, three bytes a character, and is not counted. */
    private static final int SHORT_TEXT = 128;

    private final StringBuilder text = new StringBuilder();
    private final List<Object> values = new ArrayList<>();
    private long valueBytes;

    /** A statement with one value for each question mark. */
    static Sql of(String text, String... values) {
        Sql sql = new Sql().append(text);
        sql.values.addAll(List.of(values));
        return sql;
    }

    Sql append(String part) {
        text.append(part);
        return this;
    }

    /** Starts a further statement, for the same round trip. */
    Sql next(String start) {
        return append(isEmpty() ? "" : ";").append(start);
    }

    /** Appends a String, a BigDecimal or a byte array. */
    Sql bind(Object value) {
        values.add(value);
        valueBytes += BYTES_AROUND_VALUE + encodedBytes(value);
        return append("?");
    }

    private static long encodedBytes(Object value) {
        long count = 0;
        if (value instanceof byte[] bytes) {
            for (byte each : bytes) {
                count += needsEscape(each) ? 2 : 1;
            }
            return count;
        }
        String printed = value.toString();
        if (printed.length() < SHORT_TEXT) {
            return 3L * printed.length();
        }
        for (int index = 0; index < printed.length(); index++) {
            char each = printed.charAt(index);
            if (each < 0x80) {
                count += needsEscape(each) ? 2 : 1;
            } else {
                count += each < 0x800 || Character.isSurrogate(each) ? 2 : 3;
            }
        }
        return count;
    }

    private static boolean needsEscape(int code) {
        return code == 0 || code == '\'' || code == '"' || code == '\\';
    }

    <T> Sql join(List<T> items, String separator, Consumer<T> write) {
        for (int index = 0; index < items.size(); index++) {
            append(index == 0 ? "" : separator);
            write.accept(items.get(index));
        }
        return this;
    }

    Sql with(Consumer<Sql> part) {
        part.accept(this);
        return this;
    }

    boolean isEmpty() {
        return text.isEmpty();
    }

    String text() {
        return text.toString();
    }

    List<Object> values() {
        return values;
    }

    /** About what it takes on the wire, once the values are escaped. */
    long bytes() {
        return text.length() + valueBytes;
    }
}
