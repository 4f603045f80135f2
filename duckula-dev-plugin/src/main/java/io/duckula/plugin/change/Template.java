package io.duckula.plugin.change;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rule's item in which {@code {db}}, {@code {table}}, {@code {instance}} and {@code {row.COLUMN}} are filled in. Immutable. */
public final class Template {
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*)}|[{}]");
    private static final Pattern COLUMN =
            Pattern.compile("(?i)\\{\\s*row\\s*\\.\\s*([^{}\\s](?:[^{}]*[^{}\\s])?)\\s*}");
    private static final List<String> NAMES = List.of("db", "table", "instance");

    /** {@code name} is a column's, or else one of {@link #NAMES}. */
    private record Placeholder(String name, boolean isColumn, int offset) {}

    private final String text;
    private final List<String> literals;
    private final List<Placeholder> placeholders;

    private Template(String text, List<String> literals, List<Placeholder> placeholders) {
        this.text = text;
        this.literals = List.copyOf(literals);
        this.placeholders = List.copyOf(placeholders);
    }

    /** Throws {@link SpecTextException} at a brace that belongs to no placeholder. */
    public static Template parse(String text) {
        return parse(text, false);
    }

    /** For names in which braces have a meaning of their own. Those stay as they are, unless they look like a misspelt placeholder. */
    public static Template parseKeepingBraces(String text) {
        return parse(text, true);
    }

    private static Template parse(String text, boolean keepsBraces) {
        List<String> literals = new ArrayList<>();
        List<Placeholder> placeholders = new ArrayList<>();
        int end = 0;
        for (Matcher braces = BRACES.matcher(text); braces.find(); ) {
            Matcher column = COLUMN.matcher(braces.group());
            boolean isColumn = column.matches();
            String name = isColumn ? column.group(1) : Spelling.fold(Objects.toString(braces.group(1), ""));
            if (isColumn || NAMES.contains(name)) {
                literals.add(text.substring(end, braces.start()));
                placeholders.add(new Placeholder(name, isColumn, braces.start()));
                end = braces.end();
            } else if (!keepsBraces || isMisspelt(braces.group(1) == null ? text.substring(braces.end()) : name)) {
                throw mistake(
                        text,
                        braces.start(),
                        "has no placeholder at its character " + (braces.start() + 1) + ".",
                        "Write {db}, {table}, {instance} or {row.COLUMN}.");
            }
        }
        literals.add(text.substring(end));
        return new Template(text, literals, placeholders);
    }

    private static boolean isMisspelt(String name) {
        return Spelling.nearest(name, List.of("table", "instance", "database")) != null
                || name.matches("(?is)(row|db)\\b.*|\\w+\\.\\w+");
    }

    private static SpecTextException mistake(String text, int offset, String problem, String cure) {
        return new SpecTextException("rules", text, offset, "The template '" + text + "' " + problem, cure);
    }

    /** The columns that a text names as {@code {row.COLUMN}}, whether or not the rest of it is well-formed. */
    public static List<String> columnsIn(String text) {
        return COLUMN.matcher(text).results().map(column -> column.group(1)).toList();
    }

    /** Whether it has no placeholder. */
    public boolean isFixed() {
        return placeholders.isEmpty();
    }

    /** The text before, between and after the placeholders. */
    public List<String> literals() {
        return literals;
    }

    /** Whether some values of its placeholders give this name. */
    public boolean mayGive(String name) {
        if (isFixed() || !name.startsWith(literals.get(0))) {
            return name.equals(literals.get(0));
        }
        int end = literals.get(0).length();
        for (String literal : literals.subList(1, literals.size() - 1)) {
            end = name.indexOf(literal, end);
            if (end < 0) {
                return false;
            }
            end += literal.length();
        }
        return name.substring(end).endsWith(literals.get(literals.size() - 1));
    }

    /**
     * This template with all but the row's values filled in.
     *
     * @param instance empty if it is not known
     * @param escape is applied to each name
     * @throws SpecTextException if it needs an instance that is not known
     */
    public Template forTable(String database, String table, String instance, UnaryOperator<String> escape) {
        List<String> joined = new ArrayList<>(literals.subList(0, 1));
        for (int index = 0; index < placeholders.size(); index++) {
            Placeholder next = placeholders.get(index);
            String start = "";
            if (!next.isColumn) {
                String name = List.of(database, table, instance).get(NAMES.indexOf(next.name));
                if (name.isEmpty() && next.name.equals("instance")) {
                    throw mistake(
                            text,
                            next.offset,
                            "holds the instance, and this job names none.",
                            "Give the job the field instance.");
                }
                start = joined.remove(joined.size() - 1) + escape.apply(name);
            }
            joined.add(start + literals.get(index + 1));
        }
        return new Template(
                text,
                joined,
                placeholders.stream().filter(Placeholder::isColumn).toList());
    }

    /** The index of each {@code {row.COLUMN}}'s column. Throws {@link SpecTextException} if the table lacks one. */
    public List<Integer> columnsOf(Table table) {
        List<Integer> columns = new ArrayList<>();
        for (Placeholder each :
                placeholders.stream().filter(Placeholder::isColumn).toList()) {
            if (table.indexOf(each.name) < 0) {
                throw mistake(
                        text,
                        each.offset,
                        "names the column '" + each.name + "', which " + table.qualifiedName()
                                + " does not have once it is filtered and transformed.",
                        Spelling.suggest(each.name, table.columnNames()));
            }
            columns.add(table.indexOf(each.name));
        }
        return List.copyOf(columns);
    }

    /**
     * The name for one row. Call it on the result of {@link #forTable}.
     *
     * @param columns what {@link #columnsOf} gives for the row's table
     * @param escape is applied to each value, and may refuse it
     * @throws BadRowException if one of the columns has no value
     */
    public String fill(Row row, List<Integer> columns, UnaryOperator<String> escape) {
        StringBuilder name = new StringBuilder(literals.get(0));
        for (int index = 0; index < placeholders.size(); index++) {
            int column = columns.get(index);
            if (!row.hasValue(column)) {
                throw new BadRowException(
                        Code.TEMPLATE_VALUE,
                        "The row has no value in " + placeholders.get(index).name + ", which the template '" + text
                                + "' needs.",
                        row.isPresent(column)
                                ? "Name a column that is never NULL, or compute one under transforms."
                                : "Have the source send whole rows, old ones too.");
            }
            name.append(escape.apply(row.text(column))).append(literals.get(index + 1));
        }
        return name.toString();
    }

    /** The text as it was written. */
    @Override
    public String toString() {
        return text;
    }
}
