package io.duckula.ops.migration;

import io.duckula.common.rule.Rules;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rule, taken apart so that it can be rewritten.
 *
 * @param drds null if it has no such part
 * @param items by lower-case name, without the unset ones
 */
record OldRule(String database, String table, @Nullable String drds, Map<String, String> items) {
    /** Splits the text as the original did, at every ampersand and backtick. Removed items are dropped with a note. */
    static List<OldRule> parse(String text, Consumer<String> notes) {
        List<OldRule> rules = new ArrayList<>();
        for (String rule : text.split("&", -1)) {
            if (!UserInput.trim(rule).isEmpty()) {
                Map<String, String> items =
                        new LinkedHashMap<>(Rules.parse(rule).all().get(0).items());
                items.values().removeIf(value -> value.isBlank() || value.equals("null"));
                for (String item : Rules.REMOVED_ITEMS) {
                    if (items.remove(item) != null) {
                        notes.accept("The rule item " + item + " is dropped, since no receiver reads it.");
                    }
                }
                String[] parts = rule.split("`", -1);
                if (parts.length < 3 || parts.length > 4) {
                    throw new InvalidInputException(
                            "The rule " + UserInput.quote(rule) + " is not in the form of duckula 2.",
                            "Write database`table`{items}.");
                }
                rules.add(new OldRule(
                        narrowed(parts[0]), narrowed(parts[1]), parts.length == 4 ? parts[2] : null, items));
            }
        }
        return rules;
    }

    /** In {@code a_|b_} the original let digits follow only the last name; a dollar keeps them from the others. */
    private static String narrowed(String pattern) {
        String trimmed = UserInput.trim(pattern);
        return trimmed.matches("[\\w|]+") ? trimmed.replace("_|", "_$|") : trimmed;
    }

    /** A rule for these tables of one database, and for no others. */
    static OldRule exactly(String database, Collection<String> tables, Map<String, String> items) {
        return new OldRule(
                literal(database), tables.stream().map(OldRule::literal).collect(Collectors.joining("|")), null, items);
    }

    /** A pattern that matches only this name. */
    static String literal(String name) {
        String escaped = name.codePoints()
                .mapToObj(each -> Character.isLetterOrDigit(each) || each == '_' || each == '-'
                        ? Character.toString(each)
                        : "\\x{%x}".formatted(each))
                .collect(Collectors.joining());
        return name.endsWith("_") ? escaped + "$" : escaped;
    }

    static String text(List<OldRule> rules) {
        return rules.stream().map(OldRule::text).collect(Collectors.joining(" & "));
    }

    String text() {
        return database + "`" + table + "`" + (drds == null ? "" : drds + "`")
                + items.entrySet().stream()
                        .map(item -> "'" + item.getKey() + "':'"
                                + item.getValue().replace("\\", "\\\\").replace("'", "\\'") + "'")
                        .collect(Collectors.joining(",", "{", "}"));
    }

    OldRule with(String item, String value) {
        Map<String, String> changed = new LinkedHashMap<>(items);
        changed.put(item, value);
        return new OldRule(database, table, drds, changed);
    }

    OldRule without(String... names) {
        Map<String, String> changed = new LinkedHashMap<>(items);
        Stream.of(names).forEach(changed::remove);
        return new OldRule(database, table, drds, changed);
    }

    /** Whether it picks one table, or the shards of one. */
    boolean namesOneTable() {
        return table.matches("[\\p{L}\\p{N}_-]+") && database.matches("[\\p{L}\\p{N}_-]+");
    }

    @Override
    public String toString() {
        return database + "`" + table;
    }
}
