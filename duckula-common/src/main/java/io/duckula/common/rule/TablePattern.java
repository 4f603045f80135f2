package io.duckula.common.rule;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Picks tables as a rule does: {@code shop_.order_}, or with a rule's backticks.
 *
 * @param logicalName the table's pattern without a final underscore, which stands for a shard's number
 */
public record TablePattern(Rules rules, String logicalName) {
    /** A dot that is escaped or repeated belongs to a regular expression. */
    private static final Pattern SEPARATOR = Pattern.compile("(?<!\\\\)\\.(?![*+?{])|\\.(?=\\*$)");

    /**
     * Reads a pattern.
     *
     * @throws InvalidInputException if it is malformed
     */
    public static TablePattern parse(String text) {
        String start = toRuleStart(text);
        return new TablePattern(
                Rules.parse(start + "{}"),
                NamePatterns.clean(start.split("`", -1)[1]).replaceFirst("(?<=.)_$", ""));
    }

    /** The same pattern as it stands before a rule's items. */
    public static String toRuleStart(String text) {
        String[] parts = text.contains("`") ? text.split("`", -1) : SEPARATOR.split(text, 2);
        if (parts.length < 2
                || parts.length > 3
                || text.contains("&")
                || List.of(parts).contains("")) {
            throw new InvalidInputException(
                    "The table " + UserInput.quote(text) + " is malformed.",
                    "Write DATABASE.TABLE, each a name or a pattern as in a rule, such as shop_.order_.");
        }
        return String.join("`", parts) + "`";
    }

    public boolean matches(String database, String table) {
        return rules.match(database, table) != null;
    }

    public boolean matches(TableName name) {
        return rules.match(name) != null;
    }

    public boolean matches(Table table) {
        return matches(table.database(), table.name());
    }

    /** As {@link Rules#withCase}. */
    public TablePattern withCase(NameCase ofSource) {
        return new TablePattern(rules.withCase(ofSource), logicalName);
    }
}
