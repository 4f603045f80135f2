package io.duckula.elasticsearch;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns MySQL's stored geometry into WKT. Both have the longitude first. */
final class WellKnownText {
    private static final List<String> TYPES = List.of(
            "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION");
    private static final int MAX_DEPTH = 100;

    private final ByteBuffer in;
    private final StringBuilder out = new StringBuilder();
    private int depth;

    private WellKnownText(byte[] stored) {
        this.in = ByteBuffer.wrap(stored);
    }

    /** Null unless the bytes are an SRID and WKB. */
    static @Nullable String of(byte[] stored) {
        WellKnownText reader = new WellKnownText(stored);
        try {
            reader.in.getInt();
            reader.tagged();
            return reader.in.hasRemaining() ? null : reader.out.toString();
        } catch (BufferUnderflowException | IllegalArgumentException malformed) {
            return null;
        }
    }

    private void tagged() {
        String type = header();
        out.append(type).append(' ');
        body(type);
    }

    private String header() {
        in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int code = in.getInt();
        if (code < 1 || code > TYPES.size() || depth > MAX_DEPTH) {
            throw new IllegalArgumentException("Not a geometry");
        }
        return TYPES.get(code - 1);
    }

    private void body(String type) {
        switch (type) {
            case "POINT" -> list(1, this::point);
            case "LINESTRING" -> list(in.getInt(), this::point);
            case "POLYGON" -> list(in.getInt(), () -> body("LINESTRING"));
            case "MULTIPOINT" ->
                list(in.getInt(), () -> {
                    header();
                    point();
                });
            case "GEOMETRYCOLLECTION" -> list(in.getInt(), this::tagged);
            default -> list(in.getInt(), () -> body(header()));
        }
    }

    private void list(int count, Runnable item) {
        depth++;
        for (int i = 0; i < count; i++) {
            out.append(i == 0 ? "(" : ", ");
            item.run();
        }
        out.append(count > 0 ? ")" : "EMPTY");
        depth--;
    }

    private void point() {
        out.append(in.getDouble()).append(' ').append(in.getDouble());
    }
}
