package io.duckula.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** SQL with its bound values. Users' data only ever enters through {@link #bind}. */
final class Sql {
    private static final int BYTES_PER_NUMBER = 8;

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
        if (value instanceof String string) {
            valueBytes += string.length();
        } else {
            valueBytes += value instanceof byte[] bytes ? bytes.length : BYTES_PER_NUMBER;
        }
        return append("?");
    }

    <T> Sql join(List<T> items, String separator, Consumer<T> write) {
        for (int index = 0; index < items.size(); index++) {
            append(index == 0 ? "" : separator);
            write.accept(items.get(index));
        }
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

    /** About the least that it takes on the wire. */
    long bytes() {
        return text.length() + valueBytes;
    }
}
