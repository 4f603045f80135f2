package io.duckula.common.rule;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Rule;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's rules, which pick tables and say where they go. Immutable, and equal if their texts are. Matching runs regular
 * expressions, so callers keep its result for each table.
 */
public final class Rules {
    /** Holds the tables with which writers mark their transactions; see {@code Origin.attribute}. */
    public static final String MARKER_DATABASE = "duckula_markers";

    /** The lower-case names of items that are refused in new rules. Stored rules may have them, and still open. */
    public static final List<String> REMOVED_ITEMS = List.of("ks", "essetting", "httprela");

    /** The only item of a table that is captured for the documents that embed it, and is sent nowhere by itself. */
    public static final String EMBEDDED = "duckula.embedded";

    /** The item that names the column which holds the events of an outbox. */
    public static final String PAYLOAD = "payload";

    private static final int MAX_CHARACTERS = 250_000;
    private static final Set<String> SYSTEM_DATABASES = Set.of("mysql", MARKER_DATABASE);
    private static final String DRDS_LEADERSHIP_TABLE = "__drds__systable__leadership__";

    private final String text;
    private final List<TableRule> rules;
    private final NameCase nameCase;

    private Rules(String text, List<TableRule> rules, NameCase nameCase) {
        this.text = text;
        this.rules = rules;
        this.nameCase = nameCase;
    }

    /**
     * Reads the text form or the JSON array form. Blank text means no rules.
     *
     * @throws InvalidInputException naming the rule, the place and the cure
     */
    public static Rules parse(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new InvalidInputException(
                    "The rules are longer than " + MAX_CHARACTERS + " characters.",
                    "Use patterns instead of listing every table, or split the job.");
        }
        String trimmed = UserInput.trim(text);
        return new Rules(trimmed, RuleParser.parse(trimmed), NameCase.HEEDED);
    }

    /** These rules for a source that treats the case of names so. As parsed, they heed it. */
    public Rules withCase(NameCase ofSource) {
        return new Rules(text, rules, ofSource);
    }

    public NameCase nameCase() {
        return nameCase;
    }

    /** The result of a search that is told whether to ignore case. The source is asked only if that makes a difference. */
    private <T> Optional<T> inCaseOfSource(Function<Boolean, Optional<T>> search) {
        Optional<T> exact = search.apply(false);
        Optional<T> loose = nameCase.equals(NameCase.HEEDED) ? exact : search.apply(true);
        return exact.equals(loose) || !nameCase.isIgnored() ? exact : loose;
    }

    /**
     * The first rule that matches the table, always as the same instance, or null if the table is not captured.
     *
     * @throws InvalidInputException if a pattern takes too many steps on this name
     */
    public @Nullable Rule match(String database, String table) {
        if (SYSTEM_DATABASES.contains(database) || table.equals(DRDS_LEADERSHIP_TABLE)) {
            return null;
        }
        return inCaseOfSource(
                        anyCase -> matching(rules, database, table, anyCase).findFirst())
                .orElse(null);
    }

    public @Nullable Rule match(TableName name) {
        return match(name.database(), name.table());
    }

    private static Stream<TableRule> matching(List<TableRule> among, String database, String table, boolean anyCase) {
        MatchBudget steps = MatchBudget.forOneTable();
        return among.stream()
                .filter(rule ->
                        rule.matchesDatabase(database, anyCase, steps) && rule.matchesTable(table, anyCase, steps));
    }

    /**
     * A later rule that is meant for this table too, but never gets it; or null. A later rule that also picks tables of
     * similar names, as {@code *} does, is only meant for the rest. One that says no more than the first loses nothing.
     *
     * @param first what {@link #match} gives for the table
     */
    public @Nullable Rule shadowedBy(Rule first, String database, String table) {
        int index = rules.indexOf(first);
        return inCaseOfSource(anyCase -> matching(rules.subList(index + 1, rules.size()), database, table, anyCase)
                        .filter(later -> !first.items()
                                        .entrySet()
                                        .containsAll(later.items().entrySet())
                                && !later.isBroaderThan(rules.get(index), database, table, anyCase))
                        .findFirst())
                .orElse(null);
    }

    /**
     * These rules, once they are known to have none of the {@link #REMOVED_ITEMS}.
     *
     * @throws InvalidInputException naming the rule and the item
     */
    public Rules requireCurrentItems() {
        for (TableRule rule : rules) {
            for (String item : REMOVED_ITEMS) {
                if (rule.items().containsKey(item)) {
                    throw new InvalidInputException(
                            "The item '" + item + "' of " + rule + " no longer exists.",
                            "Remove it. A plugin of your own can take its value from the item other.");
                }
            }
        }
        return this;
    }

    public static boolean isOutbox(Rule rule) {
        return rule.item(PAYLOAD) != null;
    }

    /** Whether an item is named as those of plugins are: the plugin's name, a dot, and a name that it declares. */
    public static boolean isPluginsItem(String name) {
        return name.matches("[a-z0-9]+\\.[a-z0-9]+");
    }

    /** These rules, and after them one with the item {@link #EMBEDDED} for each pattern. So a table keeps any rule that it has. */
    public Rules embedding(List<TablePattern> patterns) {
        return patterns.isEmpty()
                ? this
                : of(Stream.concat(
                        rules.stream().map(TableRule::members),
                        patterns.stream()
                                .flatMap(pattern -> pattern.rules().withItems(Map.of(EMBEDDED, "true")).rules.stream())
                                .map(TableRule::members)));
    }

    /** False if no table of this database can be captured, whatever its name. */
    public boolean mayMatchDatabase(String database) {
        return !SYSTEM_DATABASES.contains(database)
                && inCaseOfSource(anyCase -> {
                            MatchBudget steps = MatchBudget.forOneTable();
                            return Optional.of(database)
                                    .filter(name -> rules.stream()
                                            .anyMatch(rule -> rule.matchesDatabase(name, anyCase, steps)));
                        })
                        .isPresent();
    }

    /** Every rule, in the order written. Each one's {@code toString} names it for a message. */
    public List<Rule> all() {
        return Collections.unmodifiableList(rules);
    }

    /** What each rule picks, as {@code DATABASE.TABLE} with the patterns as written. */
    public List<String> tables() {
        return rules.stream().map(TableRule::tables).distinct().toList();
    }

    /** These rules with items set in each, by lower-case name; an empty value unsets one. */
    public Rules withItems(Map<String, String> items) {
        if (items.isEmpty()) {
            return this;
        }
        return of(rules.stream().map(rule -> {
            Map<String, String> members = rule.members();
            members.putAll(items);
            return members;
        }));
    }

    private Rules of(Stream<Map<String, String>> inJsonForm) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        inJsonForm.forEach(members -> {
            ObjectNode object = array.addObject();
            members.forEach(object::put);
        });
        return new Rules(array.toString(), RuleParser.parse(array.toString()), nameCase);
    }

    /** The text that was parsed. */
    public String text() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rules that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return rules.toString();
    }
}
