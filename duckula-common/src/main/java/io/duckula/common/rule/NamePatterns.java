package io.duckula.common.rule;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;

/** Turns the database or table part of a rule into the regular expression that it stands for. */
final class NamePatterns {
    /** An empty look-ahead. One ends each group, so that {@link BoundedPattern} also counts work that reads nothing. */
    private static final String STEP = "(?=)";

    private static final Pattern FLAGS = Pattern.compile("\\(\\?[a-zA-Z-]*\\)");

    private NamePatterns() {}

    /** The pattern without the quotes, invisible characters and full-width bars that typing or pasting has added. */
    static String clean(String typed) {
        return UserInput.unquote(typed.replaceAll("\\p{Cf}", "").replace('｜', '|'));
    }

    /**
     * Compiles a pattern as written.
     *
     * @param drdsSuffix what DRDS adds to a logical name, or nothing
     * @param description starts the sentence of an error
     */
    static BoundedPattern compile(String written, String drdsSuffix, String description) {
        if (written.isEmpty()) {
            throw new InvalidInputException(description + " is empty.", "Write a name, or * for any.");
        }
        if (written.equals("*")) {
            return new BoundedPattern(".*", description);
        }
        try {
            // The text as written is compiled first, so that an error points into it and not into its expansion.
            String valid =
                    Pattern.compile(BoundedPattern.NEVER + written).pattern().substring(BoundedPattern.NEVER.length());
            return new BoundedPattern(
                    alternatives(valid, description).stream()
                            .map(alternative -> expand(UserInput.trim(alternative), drdsSuffix))
                            .collect(Collectors.joining("|")),
                    description);
        } catch (PatternSyntaxException e) {
            throw new InvalidInputException(
                    description + " is not a regular expression: " + e.getDescription() + " near its character "
                            + Math.max(1, Math.min(written.length(), e.getIndex() + 1 - BoundedPattern.NEVER.length()))
                            + ".",
                    "Write .* for any text, a|b for a choice, and a backslash before a bracket that is part of a name.",
                    e);
        }
    }

    private static String expand(String alternative, String drdsSuffix) {
        if (alternative.endsWith("$") && !alternative.endsWith("\\$")) {
            return alternative;
        }
        return alternative + (alternative.endsWith("_") ? "[0-9]*" : "") + drdsSuffix;
    }

    /** Cuts at each bar that is outside groups, classes and quotations. */
    private static List<String> alternatives(String expression, String description) {
        List<String> alternatives = new ArrayList<>();
        StringBuilder current = new StringBuilder();
        int depth = 0;
        int start = 0;
        while (start < expression.length()) {
            int end = endOfToken(expression, start);
            String token = expression.substring(start, end);
            start = end;
            refuseSlip(token, description);
            if (token.equals("|") && depth == 0) {
                alternatives.add(current.toString());
                current.setLength(0);
            } else if (token.equals(")")) {
                depth--;
                current.append(STEP).append(token);
            } else {
                depth += token.equals("(") ? 1 : 0;
                current.append(token);
            }
        }
        alternatives.add(current.toString());
        return alternatives;
    }

    /** These are valid in an expression, but it would then quietly match no table. */
    private static void refuseSlip(String token, String description) {
        String cure = switch (token) {
            case ",", "，", "、", ";", "；" -> "Write | between names";
            case "%", "＊" -> "Write .* for any text";
            default -> null;
        };
        if (cure != null) {
            throw new InvalidInputException(
                    description + " has a '" + token + "'.", cure + ", or [" + token + "] if it is part of a name.");
        }
    }

    private static int endOfToken(String expression, int start) {
        if (expression.startsWith("\\Q", start)) {
            int end = expression.indexOf("\\E", start);
            return end < 0 ? expression.length() : end + 2;
        }
        return switch (expression.charAt(start)) {
            case '\\' -> Math.min(expression.length(), start + (expression.startsWith("\\c", start) ? 3 : 2));
            case '[' -> endOfClass(expression, start);
            case '(' -> {
                Matcher flags = FLAGS.matcher(expression).region(start, expression.length());
                yield flags.lookingAt() ? flags.end() : start + 1;
            }
            case '{' -> Math.max(start, expression.indexOf('}', start)) + 1;
            default -> start + 1;
        };
    }

    /** The first member of a class may be a closing bracket. */
    private static int endOfClass(String expression, int start) {
        int first = start + (expression.startsWith("[^", start) ? 2 : 1);
        int index = first;
        while (index < expression.length() && (index == first || expression.charAt(index) != ']')) {
            index = "({".indexOf(expression.charAt(index)) >= 0 ? index + 1 : endOfToken(expression, index);
        }
        return Math.min(expression.length(), index + 1);
    }
}
