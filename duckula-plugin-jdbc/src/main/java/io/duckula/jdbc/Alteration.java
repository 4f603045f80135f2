package io.duckula.jdbc;

import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Table;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells whether an ALTER did more to a table than add columns. */
final class Alteration {
    /** What a {@link Table} does not show: that rows were removed, or that text compares otherwise. */
    private static final Set<String> ON_ROWS =
            Set.of("partition", "tablespace", "ignore", "engine", "convert", "collate");

    /** What may stand for more than a new column, where the table before is not known. */
    private static final Set<String> ON_COLUMNS =
            Set.of("drop", "modify", "change", "rename", "convert", "primary", "partition", "ignore");

    /** Strings, quoted names and comments are matched only to be skipped. The server runs a comment that starts with !. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|/\\*(?!M?!).*?\\*/|(?:--\\s|#)[^\\n]*+|(?<word>\\w++)");

    private static final Pattern DROP_OF_NO_COLUMN =
            Pattern.compile("(?i)\\bdrop\\s+(index|key|foreign|check|constraint|default)\\b");

    private Alteration() {}

    /**
     * The tables decide. The statement's words count only for what those cannot tell, and then err towards true.
     *
     * @param before null if it is not known
     * @param uniqueKeysMatter whether the target would enforce a unique key that the source may have dropped
     */
    static boolean doesMoreThanAdd(@Nullable Table before, Table after, String sql, boolean uniqueKeysMatter) {
        Set<String> words = TOKEN.matcher(
                        uniqueKeysMatter ? sql : DROP_OF_NO_COLUMN.matcher(sql).replaceAll(" "))
                .results()
                .map(token -> token.group(1))
                .filter(Objects::nonNull)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        if (before == null) {
            return !Collections.disjoint(words, ON_COLUMNS)
                    || (!words.contains("add") && !Collections.disjoint(words, ON_ROWS));
        }
        boolean added = after.columns().size() > before.columns().size();
        return !before.columns().stream().allMatch(column -> isKept(column, after))
                || !keyNames(before).equals(keyNames(after))
                || (!added && !Collections.disjoint(words, ON_ROWS))
                || (uniqueKeysMatter && words.contains("drop"));
    }

    private static boolean isKept(Column column, Table after) {
        int index = after.indexOf(column.name());
        return index >= 0
                && definition(column).equals(definition(after.columns().get(index)));
    }

    private static List<Object> definition(Column column) {
        return List.of(
                column.type(),
                column.declaredType(),
                column.unsigned(),
                column.nullable(),
                column.generated(),
                column.scale(),
                column.labels(),
                column.charset());
    }

    private static List<String> keyNames(Table table) {
        return table.key().stream()
                .map(column -> table.columns().get(column).name().toLowerCase(Locale.ROOT))
                .toList();
    }
}
