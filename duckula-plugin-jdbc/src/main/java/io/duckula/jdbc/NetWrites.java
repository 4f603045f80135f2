package io.duckula.jdbc;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reduces a batch to its net effect: the deletes, and then the last write of each row that remains, table by table. A batch is one transaction, so no reader can tell. A delete always stays, since it also clears the columns that only the target has. */
final class NetWrites {
    private NetWrites() {}

    /**
     * The indexes of the changes to write, in their new order; or all in the source's order, if rows may depend on each other. Only for a target that fires no triggers and checks no foreign keys.
     */
    static List<Integer> order(List<Change> changes, List<PreparedTable> tables) {
        List<Integer> all = IntStream.range(0, changes.size()).boxed().toList();
        if (changes.stream().allMatch(change -> change.operation() == Operation.READ) || !areIndependent(tables)) {
            return all;
        }
        Map<String, List<Integer>> deletes = new LinkedHashMap<>();
        Map<String, Map<List<String>, Integer>> upserts = new LinkedHashMap<>();
        for (int index : all) {
            TableMapping mapping = tables.get(index).mapping();
            Row row = changes.get(index).row();
            mapping.requireKey(row);
            Map<List<String>, Integer> last =
                    upserts.computeIfAbsent(mapping.quoted(), unused -> new LinkedHashMap<>());
            if (changes.get(index).operation() == Operation.DELETE) {
                last.remove(mapping.keyTexts(row));
                deletes.computeIfAbsent(mapping.quoted(), unused -> new ArrayList<>())
                        .add(index);
            } else if (mapping.presentIn(row).size() == mapping.fields().size()) {
                last.put(mapping.keyTexts(row), index);
            } else {
                return all;
            }
        }
        return Stream.concat(
                        deletes.values().stream(), upserts.values().stream().map(Map::values))
                .flatMap(Collection::stream)
                .toList();
    }

    /** Whether each table of the target is written in one way, and its rows are the same only if the texts of their keys are. */
    @SuppressWarnings("ReferenceEquality") // Each version of a table has one mapping, and comparing them is slow.
    static boolean areIndependent(List<PreparedTable> tables) {
        Map<String, TableMapping> byTarget = new HashMap<>();
        for (PreparedTable table : tables) {
            TableMapping mapping = table.mapping();
            TableMapping earlier = byTarget.putIfAbsent(mapping.quoted(), mapping);
            if (earlier == null ? !mapping.hasPlainKey() || mapping.canClash() : earlier != mapping) {
                return false;
            }
        }
        return true;
    }
}
