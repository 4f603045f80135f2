package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Translates the original's mappings to indexes. A mapping names no cluster, so the jobs that write to it must tell. */
final class MappingImport {
    private final OldTree tree;
    private final List<Writer> writers = new ArrayList<>();

    private record Writer(OldRule rule, String middleware, String instance) {}

    MappingImport(OldTree tree) {
        this.tree = tree;
    }

    /** Notes that these rules write to Elasticsearch, and returns them without the items that mean nothing now. */
    List<OldRule> written(List<OldRule> rules, String middleware, String instance) {
        rules.forEach(rule -> writers.add(new Writer(rule, middleware, instance)));
        return rules.stream().map(rule -> rule.without("type", "middleware")).toList();
    }

    /** Call it after every job has been translated. */
    Candidate index(String mapping) {
        OldNode old = tree.node("mappings/" + mapping);
        String name = old.required("index");
        List<Writer> own = writers.stream()
                .filter(writer -> name.equals(writer.rule().items().get("index")))
                .toList();
        List<String> clusters = own.stream().map(Writer::middleware).distinct().toList();
        if (clusters.size() != 1) {
            throw new InvalidInputException(
                    "A mapping names no cluster, and the imported jobs write to " + name + " in " + clusters.size()
                            + ".",
                    "Write its spec if you want one; jobs also write to an index without a spec.");
        }
        if (!own.stream().allMatch(writer -> picksOnlyTablesOf(old, writer.rule()))) {
            throw new InvalidInputException(
                    "Rules send more tables to " + name + " than the mapping names.",
                    "Write its spec if you want one; jobs also write to an index without a spec.");
        }
        Candidate index = new Candidate(Kind.INDEX, name)
                .set("middleware", clusters.get(0))
                .set("instance", own.stream().map(Writer::instance).distinct().toList())
                .set("table", table(old.required("db"), old.required("tb")));
        if (old.text("tb1") != null) {
            String child = table(old.text("db1", old.required("db")), old.required("tb1"));
            index.set("children", List.of(new TreeMap<>(Map.of("table", child, "foreignKey", old.required("rela1")))));
        }
        // The original wrote only the columns that had a field.
        return index.set("shards", old.text("shardsNum"))
                .set("replicas", old.text("replicas"))
                .set("fields", fields(old))
                .set("onNewColumn", "ignore");
    }

    private static boolean picksOnlyTablesOf(OldNode mapping, OldRule rule) {
        List<String> names = Stream.of("db", "tb", "db1", "tb1")
                .map(member -> OldRule.literal(mapping.text(member, "")))
                .toList();
        return rule.drds() == null
                && Stream.of((rule.database() + "|" + rule.table()).split("\\|", -1))
                        .allMatch(names::contains);
    }

    private static String table(String database, String table) {
        return OldRule.literal(database) + "." + OldRule.literal(table);
    }

    /** The join field is no column, and follows from the children. */
    private static Map<String, String> fields(OldNode mapping) {
        Map<String, String> fields = new LinkedHashMap<>();
        OldNode.json("of its content", mapping.text("content", "{}").replace('\'', '"'))
                .forEachEntry((column, type) -> {
                    if (type.isTextual() && !type.asText().equals("join")) {
                        fields.put(column, type.asText());
                    }
                });
        return fields;
    }
}
