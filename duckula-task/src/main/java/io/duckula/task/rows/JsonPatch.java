package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies the diffs of a partial JSON update to the value before it. Only containers on a diff's path are unpacked. */
final class JsonPatch {
    // The operation 0 replaces a value.
    private static final int INSERT = 1;
    private static final int REMOVE = 2;

    private static final Comparator<byte[]> KEY_ORDER =
            Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned);

    private sealed interface Node {}

    /** A value that is still in its binary form. */
    private record Packed(int type, int at, int end) implements Node {}

    private record Members(Map<byte[], Node> members) implements Node {}

    private record Elements(List<Node> elements) implements Node {}

    private final JsonCodec codec;
    private final byte[] bytes;

    /** Every member and key takes bytes of the input, so only damaged offsets can use this up. */
    private int unpackBudget;

    private JsonPatch(JsonCodec codec, byte[] bytes, int inputBytes) {
        this.codec = codec;
        this.bytes = bytes;
        this.unpackBudget = inputBytes;
    }

    /** The text of the new value. Both cursors are on the same array. */
    static byte[] apply(JsonCodec codec, ByteCursor before, ByteCursor diffs) {
        int inputBytes = (before.end() - before.position()) + (diffs.end() - diffs.position());
        ByteSink sink = new ByteSink();
        if (!diffs.hasMore()) {
            codec.writeText(before.array(), before.position(), inputBytes, sink);
            return sink.toByteArray();
        }
        JsonPatch patch = new JsonPatch(codec, before.array(), inputBytes);
        Node document = packed(before);
        while (diffs.hasMore()) {
            int operation = diffs.readByte();
            if (operation > REMOVE) {
                throw MalformedEventException.invalid("JSON diff");
            }
            List<JsonPath.Step> path = JsonPath.parse(diffs.readText());
            Node value = operation == REMOVE ? null : packed(diffs.readField());
            document = patch.change(document, path, operation == INSERT, value);
        }
        patch.write(document, 0, JsonCodec.limit(inputBytes, sink), sink);
        return sink.toByteArray();
    }

    private static Node packed(ByteCursor value) {
        return new Packed(value.readByte(), value.position(), value.end());
    }

    /** Returns what takes the place of {@code node}. A null {@code value} removes. */
    private Node change(Node node, List<JsonPath.Step> path, boolean insert, @Nullable Node value) {
        if (path.isEmpty()) {
            if (value == null) {
                throw noSuchPath();
            }
            return value;
        }
        Node container = unpack(node);
        JsonPath.Step step = path.get(0);
        List<JsonPath.Step> rest = path.subList(1, path.size());
        if (step instanceof JsonPath.Member member && container instanceof Members object) {
            changeMember(object.members(), member.key().getBytes(UTF_8), rest, insert, value);
        } else if (step instanceof JsonPath.Element element && container instanceof Elements array) {
            changeElement(array.elements(), element.index(array.elements().size()), rest, insert, value);
        } else if (step instanceof JsonPath.Element element && element.index(1) == 0) {
            // To a path, anything but an array is an array of itself.
            return change(container, rest, insert, value);
        } else {
            throw noSuchPath();
        }
        return container;
    }

    private void changeMember(
            Map<byte[], Node> members, byte[] key, List<JsonPath.Step> rest, boolean insert, @Nullable Node value) {
        Node member = members.get(key);
        if (rest.isEmpty() && insert) {
            members.put(key, requireNonNull(value));
        } else if (member == null) {
            throw noSuchPath();
        } else if (rest.isEmpty() && value == null) {
            members.remove(key);
        } else {
            members.put(key, change(member, rest, insert, value));
        }
    }

    private void changeElement(
            List<Node> elements, long index, List<JsonPath.Step> rest, boolean insert, @Nullable Node value) {
        if (rest.isEmpty() && insert) {
            elements.add((int) Math.max(0, Math.min(index, elements.size())), requireNonNull(value));
        } else if (index < 0 || index >= elements.size()) {
            throw noSuchPath();
        } else if (rest.isEmpty() && value == null) {
            elements.remove((int) index);
        } else {
            elements.set((int) index, change(elements.get((int) index), rest, insert, value));
        }
    }

    private static MalformedEventException noSuchPath() {
        return new MalformedEventException("A partial JSON update names a path that the value before it lacks.");
    }

    private Node unpack(Node node) {
        if (!(node instanceof Packed packed) || !BinaryJson.isContainer(packed.type())) {
            return node;
        }
        int type = packed.type();
        int count = BinaryJson.count(bytes, type, packed.at(), packed.end());
        spend(count);
        List<Node> values = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int entry = BinaryJson.valueEntry(type, packed.at(), count, i);
            int start = BinaryJson.valueStart(bytes, type, packed.at(), entry, packed.end());
            values.add(new Packed(bytes[entry], start, packed.end()));
        }
        if (!BinaryJson.isObject(type)) {
            return new Elements(values);
        }
        Map<byte[], Node> members = new TreeMap<>(KEY_ORDER);
        for (int i = 0; i < count; i++) {
            int key = BinaryJson.keyStart(bytes, type, packed.at(), i, packed.end());
            int length = BinaryJson.keyLength(bytes, type, packed.at(), i);
            spend(length);
            members.put(Arrays.copyOfRange(bytes, key, key + length), values.get(i));
        }
        return new Members(members);
    }

    private void spend(int amount) {
        unpackBudget -= amount;
        if (unpackBudget < 0) {
            throw BinaryJson.invalid();
        }
    }

    private void write(Node node, int depth, long limit, ByteSink sink) {
        if (node instanceof Packed packed) {
            codec.writeValue(bytes, packed.type(), packed.at(), packed.end(), depth, limit, sink);
        } else if (node instanceof Elements array) {
            sink.writeByte('[');
            int start = sink.size();
            for (Node element : array.elements()) {
                separate(start, sink);
                write(element, depth + 1, limit, sink);
            }
            sink.writeByte(']');
        } else {
            sink.writeByte('{');
            int start = sink.size();
            ((Members) node).members().forEach((key, member) -> {
                separate(start, sink);
                JsonStrings.write(key, 0, key.length, sink);
                JsonCodec.writeSeparator(':', sink);
                write(member, depth + 1, limit, sink);
            });
            sink.writeByte('}');
        }
    }

    private static void separate(int containerStart, ByteSink sink) {
        if (sink.size() > containerStart) {
            JsonCodec.writeSeparator(',', sink);
        }
    }
}
