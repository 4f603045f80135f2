package io.duckula.elasticsearch;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's place in a join, as the live mapping names it.
 *
 * @param name the parent's table, or a child's {@code TABLE:FOREIGN_KEY}
 * @param foreignKey empty for a parent
 * @param childPrefixes what the ids of the index's children start with
 */
record Relation(String field, String name, List<String> foreignKey, List<String> childPrefixes) {
    /**
     * The relation of a table; null if the join has none for it.
     *
     * @param part its part of the declared index, if there is one
     */
    static @Nullable Relation find(
            ConcreteIndex index, String field, Table table, Index.@Nullable Part part, SearchRule rule) {
        Map<String, List<String>> relations = index.relations();
        List<String> children =
                relations.values().stream().flatMap(List::stream).toList();
        List<String> prefixes =
                children.stream().map(child -> tableOf(child) + ":").toList();
        String name = named(
                Stream.concat(children.stream(), relations.keySet().stream()).toList(),
                part == null ? table.name() : part.name());
        if (name == null || !children.contains(name)) {
            return name == null ? null : new Relation(field, name, List.of(), prefixes);
        }
        if (relations.entrySet().stream()
                .anyMatch(parent -> parent.getValue().contains(name) && children.contains(parent.getKey()))) {
            throw new FatalException(
                    SearchCodes.JOIN,
                    table.qualifiedName() + " is a grandchild in the index " + index.name()
                            + ", and its rows do not say where their root is.",
                    "Use a join of two levels.");
        }
        String foreignKey = name.contains(":")
                ? name.substring(name.indexOf(':') + 1)
                : part == null ? rule.foreignKeyOf(name) : part.foreignKey();
        if (foreignKey == null) {
            throw new FatalException(
                    SearchCodes.JOIN,
                    "Nothing names the foreign key of " + table.qualifiedName() + ", a child in the index "
                            + index.name() + ".",
                    "Give the rule the item relakey.");
        }
        return new Relation(field, name, SearchRule.columns(foreignKey), prefixes);
    }

    /** The relation with the table's name, else the one of which it is a shard, ignoring case; else null. */
    static @Nullable String named(Collection<String> relations, String table) {
        return Stream.concat(
                        relations.stream().filter(relation -> tableOf(relation).equalsIgnoreCase(table)),
                        relations.stream()
                                .filter(relation ->
                                        withoutShard(tableOf(relation)).equalsIgnoreCase(withoutShard(table))))
                .findFirst()
                .orElse(null);
    }

    private static String withoutShard(String table) {
        return table.replaceFirst("_\\d*$", "");
    }

    static String tableOf(String relation) {
        return relation.split(":", 2)[0];
    }

    boolean isChild() {
        return !foreignKey.isEmpty();
    }
}
