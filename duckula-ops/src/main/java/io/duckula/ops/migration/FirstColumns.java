package io.duckula.ops.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Writes out the key that the original assumed. It keyed a row by its table's first column where we take the primary key,
 * so a rule that names none would move rows to other partitions, Redis keys and ids.
 */
record FirstColumns(Map<TableName, String> columns) {

    /** From the original's history of columns. A table whose node is damaged counts as unknown. */
    static FirstColumns read(OldTree tree, List<String> folders) {
        Map<TableName, String> columns = new LinkedHashMap<>();
        for (String folder : folders) {
            for (String table : tree.ids("cols/" + folder)) {
                JsonNode newest = newest(tree, "cols/" + folder + "/" + table);
                if (newest.at("/cols/0").isTextual()) {
                    columns.putIfAbsent(
                            new TableName(
                                    newest.path("db").asText(),
                                    newest.path("tb").asText()),
                            newest.at("/cols/0").asText());
                }
            }
        }
        return new FirstColumns(columns);
    }

    private static JsonNode newest(OldTree tree, String path) {
        try {
            return OldNode.json(path, Objects.toString(tree.text(path), "[]")).path(0);
        } catch (InvalidInputException damaged) {
            return MissingNode.getInstance();
        }
    }

    /** The rules with the item set. One for several tables is preceded by rules for those that are known. */
    List<OldRule> spellOut(List<OldRule> rules, String item, Consumer<String> note) {
        Rules parsed = Rules.parse(OldRule.text(rules));
        List<OldRule> result = new ArrayList<>();
        for (int i = 0; i < rules.size(); i++) {
            OldRule rule = rules.get(i);
            Map<String, Map<String, List<String>>> known =
                    tablesByColumnAndDatabase(parsed, parsed.all().get(i));
            if (rule.items().containsKey(item)) {
                result.add(rule);
            } else if (rule.namesOneTable() && known.size() == 1) {
                result.add(rule.with(item, known.keySet().iterator().next()));
            } else {
                known.forEach((column, databases) -> databases.forEach((database, tables) -> result.add(
                        OldRule.exactly(database, tables, rule.items()).with(item, column))));
                result.add(rule);
                note.accept((known.isEmpty()
                                ? "Tables of " + rule
                                : "Tables of " + rule + " that the original has not seen")
                        + " are keyed by their primary key, no longer by their first column. Where those differ, add the item "
                        + item + ".");
            }
        }
        return result;
    }

    private Map<String, Map<String, List<String>>> tablesByColumnAndDatabase(Rules rules, Rule rule) {
        Map<String, Map<String, List<String>>> tables = new TreeMap<>();
        columns.forEach((table, column) -> {
            if (rule.equals(rules.match(table))) {
                tables.computeIfAbsent(column, unused -> new TreeMap<>())
                        .computeIfAbsent(table.database(), unused -> new ArrayList<>())
                        .add(table.table());
            }
        });
        return tables;
    }
}
