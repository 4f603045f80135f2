package io.duckula.bench.check;

import io.duckula.bench.workload.Orders;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row of {@code shop.orders}, as a hash of each value's text, which keeps a full-sized table small. */
final class Image {
    static final List<String> COLUMNS = Orders.COLUMNS;
    private static final Map<String, Integer> POSITIONS =
            COLUMNS.stream().collect(Collectors.toMap(name -> name, COLUMNS::indexOf));

    private final int[] hashes = new int[COLUMNS.size()];
    private long id;

    /** A column that is not put is NULL. */
    void put(String column, String text) throws IOException {
        Integer position = POSITIONS.get(column);
        if (position == null) {
            throw new IOException("The table has no column '" + column + "'.");
        }
        if (position == 0) {
            id = Long.parseLong(text);
        }
        // Readers differ in the spaces of JSON and in a decimal's trailing zeros, and are not faulted for it.
        int hash = switch (column) {
            case "attrs" -> text.replace(" ", "").hashCode();
            case "amount" -> Double.hashCode(Double.parseDouble(text));
            default -> text.hashCode();
        };
        hashes[position] = 1 + hash;
    }

    /** Ids begin at 1. */
    boolean exists() {
        return id != 0;
    }

    long id() {
        return id;
    }

    /** The first column in which the two differ, if any. */
    @Nullable
    String difference(Image other, Set<String> ignored) {
        for (int i = 0; i < hashes.length; i++) {
            if (hashes[i] != other.hashes[i] && !ignored.contains(COLUMNS.get(i))) {
                return COLUMNS.get(i);
            }
        }
        return null;
    }
}
