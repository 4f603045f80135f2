package io.duckula.task.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.duckula.common.source.catalog.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The stored form of a list of deltas: JSON in which each distinct table definition is written once and records are
 * arrays. Whoever stores it adds the format version.
 */
public final class CatalogCodec {
    /** The member that holds the definitions, which are nearly all of the size. */
    public static final String SCHEMAS = "schemas";

    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private CatalogCodec() {}

    public static ObjectNode encode(List<CatalogDelta> deltas) {
        return encode(deltas, CatalogCodec::encodeSchema);
    }

    /** The same JSON, but only fit to be written: each definition is held as text, which takes a tenth of the memory. */
    public static ObjectNode encodeForWriting(List<CatalogDelta> deltas) {
        return encode(
                deltas,
                schema -> JSON.rawValueNode(new RawValue(encodeSchema(schema).toString())));
    }

    private static ObjectNode encode(List<CatalogDelta> deltas, Function<TableSchema, JsonNode> schemaEncoder) {
        Map<TableSchema, Integer> numbers = new LinkedHashMap<>();
        ObjectNode root = JSON.objectNode();
        root.set("deltas", array(deltas, delta -> encodeDelta(delta, numbers)));
        root.set(SCHEMAS, array(numbers.keySet(), schemaEncoder));
        return root;
    }

    /**
     * The inverse of {@link #encode}. Members other than its own are ignored.
     *
     * @throws IllegalArgumentException if the JSON is not of that form
     */
    public static List<CatalogDelta> decode(JsonNode root) {
        List<CatalogDelta> deltas = new ArrayList<>();
        decode(root, list(root.path(SCHEMAS), schema -> schema).iterator(), deltas::add);
        return deltas;
    }

    /**
     * Decodes one delta at a time, and holds a definition only while a later delta needs it.
     *
     * @param schemas the elements of the member {@link #SCHEMAS}, which {@code root} need not have
     * @throws IllegalArgumentException if the JSON is not of that form
     */
    public static void decode(JsonNode root, Iterator<JsonNode> schemas, Consumer<CatalogDelta> out) {
        List<JsonNode> deltas = list(root.path("deltas"), delta -> delta);
        Definitions definitions = new Definitions(schemas);
        deltas.forEach(delta -> delta.path(4).forEach(database -> database.forEach(definitions::expect)));
        deltas.forEach(delta -> out.accept(decodeDelta(delta, definitions)));
        schemas.forEachRemaining(unused -> decodeSchema(unused));
    }

    /** The definitions by number. They are stored in the order of their first use. */
    private static final class Definitions {
        private final Iterator<JsonNode> unread;
        private final Map<Integer, Integer> usesLeft = new HashMap<>();
        private final Map<Integer, TableSchema> held = new HashMap<>();
        private int read;

        Definitions(Iterator<JsonNode> unread) {
            this.unread = unread;
        }

        void expect(JsonNode state) {
            if (state.isInt()) {
                usesLeft.merge(state.intValue(), 1, Integer::sum);
            }
        }

        TableSchema take(JsonNode state) {
            int number = number(state);
            while (read <= number && unread.hasNext()) {
                held.put(read++, decodeSchema(unread.next()));
            }
            index(state, read);
            return requireNonNull(
                    usesLeft.merge(number, -1, Integer::sum) == 0 ? held.remove(number) : held.get(number));
        }
    }

    private static JsonNode encodeDelta(CatalogDelta delta, Map<TableSchema, Integer> numbers) {
        ArrayNode node = JSON.arrayNode()
                .add(delta.fromEmpty())
                .add(delta.lowerCaseNames())
                .add(delta.serverListed());
        ObjectNode databases = node.addObject();
        delta.databases()
                .forEach((name, state) -> state.ifPresentOrElse(
                        present -> databases
                                .putArray(name)
                                .add(present.charset())
                                .add(present.listed())
                                .add(array(new TreeSet<>(present.shadowed()), JSON::textNode)),
                        () -> databases.putNull(name)));
        ObjectNode tables = node.addObject();
        delta.tables().forEach((name, change) -> {
            ObjectNode database = tables.withObjectProperty(name.database());
            TableState state = change.orElse(null);
            if (state instanceof TableState.Known known) {
                database.put(name.table(), numbers.computeIfAbsent(known.schema(), schema -> numbers.size()));
            } else if (state instanceof TableState.Unknown unknown) {
                database.put(name.table(), unknown.reason());
            } else {
                database.putNull(name.table());
            }
        });
        return node;
    }

    private static CatalogDelta decodeDelta(JsonNode node, Definitions schemas) {
        Map<String, Optional<DatabaseState>> databases = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> database : members(node.path(3))) {
            JsonNode state = database.getValue();
            databases.put(
                    database.getKey(),
                    state.isNull()
                            ? Optional.empty()
                            : Optional.of(new DatabaseState(
                                    text(state.path(0)),
                                    flag(state.path(1)),
                                    Set.copyOf(list(state.path(2), CatalogCodec::text)))));
        }
        Map<TableName, Optional<TableState>> tables = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> database : members(node.path(4))) {
            for (Map.Entry<String, JsonNode> table : members(database.getValue())) {
                tables.put(new TableName(database.getKey(), table.getKey()), decodeState(table.getValue(), schemas));
            }
        }
        return new CatalogDelta(flag(node.path(0)), flag(node.path(1)), flag(node.path(2)), databases, tables);
    }

    private static Optional<TableState> decodeState(JsonNode node, Definitions schemas) {
        if (node.isNull()) {
            return Optional.empty();
        }
        return Optional.of(
                node.isTextual() ? new TableState.Unknown(text(node)) : new TableState.Known(schemas.take(node)));
    }

    private static JsonNode encodeSchema(TableSchema schema) {
        return JSON.arrayNode()
                .add(array(schema.columns(), CatalogCodec::encodeColumn))
                .add(array(schema.key(), JSON::numberNode))
                .add(schema.charset())
                .add(schema.engine())
                .add(array(schema.indexes(), CatalogCodec::encodeIndex))
                .add(array(
                        schema.foreignKeys(),
                        key -> JSON.arrayNode().add(key.name()).add(key.cascades())))
                .add(schema.rowEnd());
    }

    private static TableSchema decodeSchema(JsonNode node) {
        List<ColumnSchema> columns = list(node.path(0), CatalogCodec::decodeColumn);
        return new TableSchema(
                columns,
                list(node.path(1), position -> index(position, columns.size())),
                text(node.path(2)),
                text(node.path(3)),
                list(node.path(4), CatalogCodec::decodeIndex),
                list(node.path(5), key -> new ForeignKey(text(key.path(0)), flag(key.path(1)))),
                text(node.path(6)));
    }

    private static JsonNode encodeColumn(ColumnSchema column) {
        return JSON.arrayNode()
                .add(column.name())
                .add(column.dataType())
                .add(column.length())
                .add(column.scale())
                .add(column.unsigned())
                .add(column.zerofill())
                .add(column.charset())
                .add(array(column.labels(), JSON::textNode))
                .add(column.nullable())
                .add(column.generated())
                .add(array(new TreeSet<>(column.doubtfulLabels()), JSON::numberNode))
                .add(column.virtual());
    }

    private static ColumnSchema decodeColumn(JsonNode node) {
        return new ColumnSchema(
                text(node.path(0)),
                text(node.path(1)),
                number(node.path(2)),
                number(node.path(3)),
                flag(node.path(4)),
                flag(node.path(5)),
                text(node.path(6)),
                list(node.path(7), CatalogCodec::text),
                flag(node.path(8)),
                flag(node.path(9)),
                Set.copyOf(list(node.path(10), CatalogCodec::number)),
                flag(node.path(11)));
    }

    private static JsonNode encodeIndex(IndexSchema index) {
        return JSON.arrayNode()
                .add(index.name())
                .add(index.kind().name())
                .add(array(
                        index.parts(),
                        part -> JSON.arrayNode().add(part.column()).add(part.prefix())))
                .add(index.implicit());
    }

    private static IndexSchema decodeIndex(JsonNode node) {
        return new IndexSchema(
                text(node.path(0)),
                IndexSchema.Kind.valueOf(text(node.path(1))),
                list(node.path(2), part -> new IndexSchema.Part(text(part.path(0)), number(part.path(1)))),
                flag(node.path(3)));
    }

    private static <T> ArrayNode array(Collection<T> values, Function<T, JsonNode> encoder) {
        ArrayNode array = JSON.arrayNode();
        values.forEach(value -> array.add(encoder.apply(value)));
        return array;
    }

    private static <T> List<T> list(JsonNode node, Function<JsonNode, T> decoder) {
        return checked(node, node.isArray(), "an array")
                .valueStream()
                .map(decoder)
                .toList();
    }

    private static Set<Map.Entry<String, JsonNode>> members(JsonNode node) {
        return checked(node, node.isObject(), "an object").properties();
    }

    private static String text(JsonNode node) {
        return checked(node, node.isTextual(), "a string").textValue();
    }

    private static boolean flag(JsonNode node) {
        return checked(node, node.isBoolean(), "true or false").booleanValue();
    }

    private static int number(JsonNode node) {
        return checked(node, node.isInt(), "a number").intValue();
    }

    private static int index(JsonNode node, int size) {
        return checked(node, number(node) >= 0 && number(node) < size, "a number below " + size)
                .intValue();
    }

    private static JsonNode checked(JsonNode node, boolean valid, String expected) {
        if (!valid) {
            throw new IllegalArgumentException("expected " + expected + " but found " + node.getNodeType());
        }
        return node;
    }
}
