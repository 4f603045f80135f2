package io.duckula.ops.catalog;

import io.duckula.common.rule.NameCase;
import io.duckula.common.rule.Rules;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.source.catalog.TableName;
import java.util.List;

/**
 * The tables that one rule, filter or part of an index picks.
 *
 * @param picker how it is written
 */
public record TableMatches(String picker, List<TableName> tables) {

    private static final int MOST_SHOWN = 30;

    /** For each rule, the tables that it is the first to match. */
    public static List<TableMatches> ofRules(Rules rules, List<TableName> tables) {
        return rules.all().stream()
                .map(rule -> new TableMatches(
                        rule.toString(),
                        tables.stream()
                                .filter(name -> rule.equals(rules.match(name)))
                                .toList()))
                .toList();
    }

    /** Throws {@link io.duckula.plugin.InvalidInputException} if the pattern is malformed. */
    public static TableMatches ofPattern(String written, NameCase nameCase, List<TableName> tables) {
        TablePattern pattern = TablePattern.parse(written).withCase(nameCase);
        return new TableMatches(
                written, tables.stream().filter(name -> pattern.matches(name)).toList());
    }

    public int count() {
        return tables.size();
    }

    /** The first few, since a rule for shards can match thousands. */
    public List<TableName> shown() {
        return tables.subList(0, Math.min(MOST_SHOWN, tables.size()));
    }

    public int notShown() {
        return count() - shown().size();
    }
}
