package io.duckula.ops.form;

import io.duckula.common.text.UserInput;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rules as rows of database, table and items. A DRDS part stays with the table. */
final class RuleGrid {

    private static final String QUOTED = "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"";
    private static final Pattern RULE = Pattern.compile(
            "([^`&]++)`([^`&]++(?:`[^`&{]++(?=`))?)`\\s*+\\{((?:" + QUOTED + "|[^'\"{}])*+)}\\s*+(?:&\\s*+|\\z)");

    private RuleGrid() {}

    /** Null unless rows of single lines can hold all of the text. */
    static @Nullable List<List<String>> split(String text) {
        List<List<String>> rows = new ArrayList<>();
        Matcher rule = RULE.matcher(text);
        for (int at = 0; at < text.length(); at = rule.end()) {
            if (!rule.region(at, text.length()).lookingAt()) {
                return null;
            }
            rows.add(List.of(
                    UserInput.trim(rule.group(1)), UserInput.trim(rule.group(2)), UserInput.trim(rule.group(3))));
        }
        return rows.stream().flatMap(List::stream).allMatch(MemberValues::isOneLine) ? rows : null;
    }

    static String join(List<List<String>> rows) {
        return rows.stream()
                .map(row -> row.get(0) + "`" + row.get(1) + "`" + braced(row.get(2)))
                .collect(Collectors.joining(" & "));
    }

    private static String braced(String items) {
        return items.startsWith("{") ? items : "{" + items + "}";
    }
}
