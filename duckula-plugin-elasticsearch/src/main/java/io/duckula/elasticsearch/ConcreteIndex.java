package io.duckula.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.plugin.FatalException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One concrete index as the server described it at one moment.
 *
 * @param settings by full name
 */
record ConcreteIndex(String name, JsonNode aliases, JsonNode mappings, Map<String, String> settings) {
    /** The member of {@code _meta} that marks an index as managed, and says how its ids are made. */
    private static final String MARK = "duckula";

    private static final int FORMAT = 1;
    private static final Pattern DURATION = Pattern.compile("(\\d{1,12})(ms|s|m|h|d)");

    /** The index of this name, or the one that an alias of this name writes to; null if there is neither. */
    static @Nullable ConcreteIndex read(SearchCluster cluster, String name) {
        Reply reply = cluster.send("GET", "/" + SearchCluster.encode(name), null);
        if (reply.type().equals("index_not_found_exception")) {
            return null;
        }
        JsonNode all = reply.orThrow("describe the index " + name);
        return all.propertyStream()
                .filter(index -> all.size() == 1
                        || index.getValue()
                                .path("aliases")
                                .path(name)
                                .path("is_write_index")
                                .asBoolean())
                .map(index -> new ConcreteIndex(
                        index.getKey(),
                        index.getValue().path("aliases"),
                        index.getValue().path("mappings"),
                        SearchJson.flatten(index.getValue().path("settings"))))
                .findFirst()
                .orElseThrow(() -> new FatalException(
                        SearchCodes.INDEX_MISSING,
                        "The alias " + name + " stands for " + all.size() + " indexes.",
                        "Point it at one, or mark one as its write index."));
    }

    static ConcreteIndex require(SearchCluster cluster, String name) {
        ConcreteIndex index = read(cluster, name);
        if (index == null) {
            throw gone(name);
        }
        return index;
    }

    static FatalException gone(String name) {
        return new FatalException(
                SearchCodes.INDEX_DELETED,
                "The index " + name + " has been deleted.",
                "Apply its spec again or create it. A task or a consumer then fills it by itself; otherwise run a dump.");
    }

    /** A {@code _meta} with what {@code existing} has, and the mark. */
    static ObjectNode marked(JsonNode existing, IdTemplate documentId, boolean adopted) {
        ObjectNode meta = existing instanceof ObjectNode object ? object.deepCopy() : SearchJson.object();
        meta.putObject(MARK)
                .put("format", FORMAT)
                .put("documentId", documentId.text())
                .put("adopted", adopted);
        return meta;
    }

    boolean isMarked() {
        return !mark().isMissingNode();
    }

    /** Whether duckula made the mapping. */
    boolean isGenerated() {
        return isMarked() && !mark().path("adopted").asBoolean();
    }

    private JsonNode mark() {
        JsonNode mark = mappings.path("_meta").path(MARK);
        if (mark.path("format").asInt() > FORMAT) {
            throw new FatalException(
                    SearchCodes.LATER_FORMAT,
                    "A later duckula made the index " + name + ".",
                    "Upgrade duckula on this machine.");
        }
        return mark;
    }

    IdTemplate documentId() {
        return isMarked() ? IdTemplate.parse(mark().path("documentId").asText(), false) : IdTemplate.PLAIN;
    }

    /** Whether the server would add a field by itself. */
    boolean isDynamic() {
        return mappings.path("dynamic").asText("true").equals("true");
    }

    Map<String, JsonNode> fields() {
        Map<String, JsonNode> fields = new LinkedHashMap<>();
        mappings.path("properties").forEachEntry(fields::put);
        return fields;
    }

    @Nullable
    String joinField() {
        return mappings.path("properties")
                .propertyStream()
                .filter(field -> Mappings.typeOf(field.getValue()).equals("join"))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    /** The children of each parent; empty without a join. */
    Map<String, List<String>> relations() {
        Map<String, List<String>> relations = new LinkedHashMap<>();
        String field = joinField();
        if (field != null) {
            JsonNode declared = mappings.path("properties").path(field).path("relations");
            declared.forEachEntry((parent, children) -> {
                Stream<JsonNode> each = children.isArray() ? children.valueStream() : Stream.of(children);
                relations.put(parent, each.map(JsonNode::asText).toList());
            });
        }
        return relations;
    }

    int shards() {
        return Integer.parseInt(settings.getOrDefault(IndexDefinition.SHARDS, "1"));
    }

    Duration tombstoneLifetime() {
        Matcher parts = DURATION.matcher(settings.getOrDefault(IndexDefinition.GC_DELETES, "60s"));
        if (!parts.matches()) {
            return Duration.ZERO;
        }
        long count = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "ms" -> Duration.ofMillis(count);
            case "s" -> Duration.ofSeconds(count);
            case "m" -> Duration.ofMinutes(count);
            case "h" -> Duration.ofHours(count);
            default -> Duration.ofDays(count);
        };
    }

    /** The name to write under: its {@linkplain IndexNames#writeAlias write alias}, if it has that. */
    String writeName() {
        return aliases.has(IndexNames.writeAlias(name)) ? IndexNames.writeAlias(name) : name;
    }

    /** The path of one of its endpoints. */
    String path(String endpoint) {
        return "/" + SearchCluster.encode(name) + "/" + endpoint;
    }
}
