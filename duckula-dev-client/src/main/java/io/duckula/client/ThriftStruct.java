package io.duckula.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A struct in Thrift's binary protocol, by field id. It is parsed here because libthrift would bring an HTTP client and the
 * servlet API with it. Nothing is allocated for a size that the bytes merely claim.
 */
final class ThriftStruct {
    private static final int MAX_DEPTH = 32;

    private static final byte STOP = 0;
    private static final byte BOOL = 2;
    private static final byte BYTE = 3;
    private static final byte DOUBLE = 4;
    private static final byte I16 = 6;
    private static final byte I32 = 8;
    private static final byte I64 = 10;
    private static final byte STRING = 11;
    private static final byte STRUCT = 12;
    private static final byte MAP = 13;
    private static final byte SET = 14;
    private static final byte LIST = 15;
    private static final byte UNIQUE_ID = 16;

    /** A map's keys and values in turn. */
    private record Pairs(List<Object> elements) {}

    private final Map<Integer, Object> fields = new HashMap<>();

    private ThriftStruct(ByteBuffer input, int depth) {
        for (byte type = input.get(); type != STOP; type = input.get()) {
            fields.put((int) input.getShort(), read(type, input, depth + 1));
        }
    }

    static ThriftStruct parse(byte[] bytes) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        try {
            ThriftStruct struct = new ThriftStruct(input, 0);
            if (input.hasRemaining()) {
                throw CodedParts.misfit("something follows its struct");
            }
            return struct;
        } catch (BufferUnderflowException e) {
            throw new MalformedMessageException("The message ends in the middle of a Thrift struct.", e);
        }
    }

    private static Object read(byte type, ByteBuffer input, int depth) {
        if (depth > MAX_DEPTH) {
            throw CodedParts.misfit("it is nested too deeply");
        }
        return switch (type) {
            case BOOL -> input.get() != 0;
            case BYTE -> input.get();
            case DOUBLE -> input.getDouble();
            case I16 -> input.getShort();
            case I32 -> input.getInt();
            case I64 -> input.getLong();
            case UNIQUE_ID -> new UUID(input.getLong(), input.getLong());
            case STRING -> readString(input);
            case STRUCT -> new ThriftStruct(input, depth);
            case MAP -> new Pairs(readElements(input, depth, input.get(), input.get()));
            case SET, LIST -> readElements(input, depth, input.get());
            default -> throw CodedParts.misfit("Thrift has no type " + type);
        };
    }

    private static String readString(ByteBuffer input) {
        byte[] bytes = new byte[readSize(input)];
        input.get(bytes);
        return new String(bytes, UTF_8);
    }

    private static List<Object> readElements(ByteBuffer input, int depth, byte... types) {
        List<Object> elements = new ArrayList<>();
        for (int remaining = readSize(input); remaining > 0; remaining--) {
            for (byte type : types) {
                elements.add(read(type, input, depth + 1));
            }
        }
        return elements;
    }

    private static int readSize(ByteBuffer input) {
        int size = input.getInt();
        if (size < 0 || size > input.remaining()) {
            throw CodedParts.misfit("a size does not fit the bytes that are left");
        }
        return size;
    }

    boolean has(int id) {
        return fields.containsKey(id);
    }

    <T> T get(int id, Class<T> type) {
        return cast(id, fields.get(id), type);
    }

    <T> T get(int id, Class<T> type, T fallback) {
        return has(id) ? get(id, type) : fallback;
    }

    /** Empty if the field is not set. */
    <T> List<T> list(int id, Class<T> type) {
        List<?> elements = get(id, List.class, List.of());
        return elements.stream().map(element -> cast(id, element, type)).toList();
    }

    /** Empty if the field is not set. */
    Map<String, String> stringMap(int id) {
        List<Object> elements = get(id, Pairs.class, new Pairs(List.of())).elements();
        Map<String, String> map = new HashMap<>();
        for (int i = 0; i < elements.size(); i += 2) {
            map.put(cast(id, elements.get(i), String.class), cast(id, elements.get(i + 1), String.class));
        }
        return map;
    }

    private static <T> T cast(int id, @Nullable Object value, Class<T> type) {
        if (value == null || !type.isInstance(value)) {
            throw CodedParts.misfit("its field " + id + " is missing or has another type");
        }
        return type.cast(value);
    }
}
