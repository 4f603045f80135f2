package io.duckula.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Options;
import io.duckula.plugin.receiver.Index;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an index should be like, apart from its tables' columns.
 *
 * @param settings by full name, such as {@code index.refresh_interval}
 * @param fields the overrides, by field name
 * @param parent the relation of the main table; null without a join
 * @param children the relations, each {@code TABLE:FOREIGN_KEY}
 */
record IndexDefinition(
        String name,
        Map<String, JsonNode> settings,
        Map<String, ObjectNode> fields,
        @Nullable String parent,
        List<String> children,
        IdTemplate documentId,
        OnNewColumn onNewColumn) {
    static final String SHARDS = "index.number_of_shards";
    static final String REPLICAS = "index.number_of_replicas";
    static final String GC_DELETES = "index.gc_deletes";

    /** What to do about a column that has no field. */
    enum OnNewColumn {
        ADD,
        IGNORE,
        STOP
    }

    /** Throws {@link FatalException} if the declaration is malformed. */
    static IndexDefinition of(Index index) {
        Options options = index.options();
        Map<String, JsonNode> settings = new LinkedHashMap<>();
        SearchJson.leaves(SearchJson.MAPPER.valueToTree(index.settings()))
                .forEach((name, value) -> settings.put(name.startsWith("index.") ? name : "index." + name, value));
        if (settings.containsKey(GC_DELETES)) {
            throw new OptionException(
                    "settings",
                    "The setting gc_deletes is kept by duckula.",
                    "Set tombstoneSeconds on the middleware instead.");
        }
        settings.putAll(counts(
                Numbers.optional(1, options.get("shards"), "shards", "The field shards"),
                Numbers.optional(0, options.get("replicas"), "replicas", "The field replicas")));
        List<Index.Part> parts = index.parts();
        checkNames(parts);
        List<String> children = parts.stream()
                .skip(1)
                .map(part -> part.name() + ":" + part.foreignKey())
                .toList();
        return new IndexDefinition(
                IndexNames.check(index.name()),
                settings,
                overrides(index.fields(), index.embeds()),
                children.isEmpty() ? null : parts.get(0).name(),
                children,
                IdTemplate.parse(options.get("documentId"), !children.isEmpty()),
                onNewColumn(options.get("onNewColumn")));
    }

    /** An index that has no spec. */
    static IndexDefinition undeclared(
            String name,
            @Nullable Integer shards,
            @Nullable Integer replicas,
            @Nullable String parent,
            List<String> children) {
        return new IndexDefinition(
                name, counts(shards, replicas), Map.of(), parent, children, IdTemplate.PLAIN, OnNewColumn.ADD);
    }

    private static Map<String, JsonNode> counts(@Nullable Integer shards, @Nullable Integer replicas) {
        Map<String, JsonNode> counts = new LinkedHashMap<>();
        if (shards != null) {
            counts.put(SHARDS, SearchJson.MAPPER.valueToTree(shards));
        }
        if (replicas != null) {
            counts.put(REPLICAS, SearchJson.MAPPER.valueToTree(replicas));
        }
        return counts;
    }

    private static void checkNames(List<Index.Part> parts) {
        Set<String> seen = new HashSet<>();
        for (Index.Part part : parts) {
            if (parts.size() > 1
                    && (!part.name().matches("[^:|*?+()\\[\\]{}\\\\^]+")
                            || !seen.add(part.name().toLowerCase(Locale.ROOT)))) {
                throw new OptionException(
                        "children",
                        "'" + part.name()
                                + "' cannot name a table in a join: it is a pattern, has a colon, or is used twice.",
                        "Add the field name beside that table.");
            }
        }
    }

    private static Map<String, ObjectNode> overrides(Map<String, Object> fields, List<String> embeds) {
        Map<String, ObjectNode> overrides = new LinkedHashMap<>();
        fields.forEach((column, mapping) -> {
            if (mapping instanceof List) {
                throw new OptionException(
                        "fields",
                        "The field " + column + " is a list.",
                        "Write its type, or a mapping such as {type: text}.");
            }
            // A dot leads into an embed. In any other name it belongs to the column.
            List<String> path = embeds.contains(column.split("\\.", 2)[0])
                    ? List.of(column.split("\\.", -1))
                    : List.of(FieldNames.of(column));
            ObjectNode field = overrides.computeIfAbsent(path.get(0), unused -> SearchJson.object());
            for (String below : path.subList(1, path.size())) {
                field = field.withObjectProperty("properties").withObjectProperty(below);
            }
            field.setAll(
                    mapping instanceof String type
                            ? SearchJson.object().put("type", type)
                            : SearchJson.MAPPER.<ObjectNode>valueToTree(mapping));
        });
        return overrides;
    }

    private static OnNewColumn onNewColumn(@Nullable String text) {
        return Stream.of(OnNewColumn.values())
                .filter(choice -> choice.name().equalsIgnoreCase(text == null ? "add" : text))
                .findFirst()
                .orElseThrow(() -> new OptionException(
                        "onNewColumn", "The field onNewColumn is '" + text + "'.", "Write add, ignore or stop."));
    }

    @Nullable
    ObjectNode override(String field) {
        String name = FieldNames.among(fields.keySet(), field);
        return name == null ? null : fields.get(name);
    }

    /** The definition of the rows that a field embeds, whose overrides are that field's properties. */
    IndexDefinition within(String field) {
        Map<String, ObjectNode> below = new LinkedHashMap<>();
        Optional.ofNullable(override(field))
                .ifPresent(override -> override.path("properties")
                        .forEachEntry((column, mapping) -> below.put(
                                column,
                                mapping instanceof ObjectNode given
                                        ? given
                                        : SearchJson.object().put("type", mapping.asText()))));
        return new IndexDefinition(name, settings, below, null, List.of(), documentId, onNewColumn);
    }

    /** Whether the spec asks for the type that a field has. */
    boolean chooses(String field, JsonNode mapping) {
        ObjectNode override = override(field);
        String type = Mappings.typeOf(mapping);
        return override != null && override.path("type").asText(type).equals(type);
    }
}
