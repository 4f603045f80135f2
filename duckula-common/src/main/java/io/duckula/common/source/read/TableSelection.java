package io.duckula.common.source.read;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which rows and columns of one table to read, as the items of its rule say.
 *
 * @param condition the item {@code wheresql} without its keyword, or empty
 * @param startId the lowest value of the key's first column, or null
 * @param maxRows the item {@code numDump}, or {@link Long#MAX_VALUE}
 * @param among unless it is empty, only the rows that the source takes for equal to one of these. They are compared in the key columns of
 *     their own table, which are matched with the source's by name.
 */
public record TableSelection(
        TableRequest request, String condition, @Nullable String startId, long maxRows, List<Row> among) {
    public TableSelection(TableRequest request, String condition, @Nullable String startId, long maxRows) {
        this(request, condition, startId, maxRows, List.of());
    }

    /** The order in which a scan reads tables. */
    public static final Comparator<TableName> ORDER =
            Comparator.comparing(TableName::database).thenComparing(TableName::table);

    private static final Pattern KEYWORD = Pattern.compile("(?i)^(where|and)\\b");

    /** The items by which a receiver finds or places a row. The columns that they name are always read. */
    private static final List<String> PLACING_ITEMS = List.of("key", "splitkey", "relakey", "primaryslogic", "colname");

    /** The tables that the rules match, in the order of a scan. An outbox is never read. */
    public static List<TableSelection> matching(Rules rules, SnapshotReader reader) {
        List<TableSelection> tables = new ArrayList<>();
        for (TableName name : reader.catalog(rules::mayMatchDatabase).names()) {
            Rule rule = rules.match(name);
            if (rule != null && !Rules.isOutbox(rule)) {
                tables.add(of(name, rule));
            }
        }
        tables.sort(Comparator.comparing(TableSelection::name, ORDER));
        return tables;
    }

    /**
     * What a rule selects of a table.
     *
     * @throws InvalidInputException if one of its items cannot be read
     */
    public static TableSelection of(TableName name, Rule rule) {
        Set<String> columns = new HashSet<>(neededColumns(rule));
        if (!columns.isEmpty()) {
            PLACING_ITEMS.forEach(placing -> columns.addAll(names(item(rule, placing), "[,|:{}]")));
            rule.items()
                    .values()
                    .forEach(item ->
                            Template.columnsIn(item).forEach(column -> columns.add(column.toLowerCase(Locale.ROOT))));
        }

        String startId = item(rule, "startid");
        return new TableSelection(
                new TableRequest(name, rule, columns),
                condition(item(rule, "wheresql")),
                startId.isEmpty() ? null : startId,
                maxRows(rule));
    }

    /** A condition as it was typed, without the keyword before it and the semicolon after it. */
    public static String condition(String typed) {
        return KEYWORD.matcher(typed.strip())
                .replaceFirst("")
                .replaceFirst(";$", "")
                .strip();
    }

    /** Every row of a table, with the columns that the request asks for. */
    public static TableSelection allRows(TableRequest request) {
        return new TableSelection(request, "", null, Long.MAX_VALUE);
    }

    /** Every row and column of a table, whatever its rule says. */
    public static TableSelection whole(TableName name, Rule rule) {
        return allRows(new TableRequest(name, rule));
    }

    /**
     * A rule's row limit for each table.
     *
     * @throws InvalidInputException if it is no count
     */
    public static long maxRows(Rule rule) {
        String text = item(rule, "numdump");
        if (!text.isEmpty() && !text.matches("0*[1-9][0-9]{0,17}")) {
            throw new InvalidInputException(
                    "The item numDump is " + UserInput.quote(text) + ".",
                    "Write the most rows to dump of each table, from 1 up, or remove the item.");
        }
        return text.isEmpty() ? Long.MAX_VALUE : Long.parseLong(text);
    }

    /** The lower-case names in the item {@code needCols}. */
    public static List<String> neededColumns(Rule rule) {
        return names(item(rule, "needcols"), ",");
    }

    private static List<String> names(String list, String separator) {
        return Pattern.compile(separator)
                .splitAsStream(list.toLowerCase(Locale.ROOT))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static String item(Rule rule, String name) {
        return Objects.requireNonNullElse(rule.item(name), "").strip();
    }

    public TableName name() {
        return request.name();
    }

    /** At least what this and another selection of the same table cover, under this one's rule. */
    public TableSelection union(TableSelection other) {
        if (equals(other)) {
            return this;
        }
        String either = condition.isEmpty() || other.condition.isEmpty()
                ? ""
                : "(" + condition + "\n) OR (" + other.condition + "\n)";
        return new TableSelection(new TableRequest(name(), request.rule()), either, null, Long.MAX_VALUE);
    }
}
