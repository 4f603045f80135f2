package io.duckula.filter;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Table;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A Java regular expression that a column must match in full. It gives up instead of backtracking for ever. */
final class RegularCondition {
    private static final long BASE_STEPS = 2_000_000;
    private static final long STEPS_PER_CHARACTER = 100;
    private static final long MOST_ROUNDS = 100_000_000;
    private static final int PROBE_LENGTH = 32;
    private static final String SIMPLIFY =
            "Simplify it: write [ab]* for (a|b)*, and avoid a repetition inside a repetition, as in (a+)+.";

    /** A first alternative that matches nothing. Without it, compiling a long literal takes quadratic time. */
    private static final String NEVER = "(?!)|";

    private static final Pattern COUNTED_GROUP = Pattern.compile("\\)\\{([0-9]++)");

    private final String column;
    private final Pattern pattern;

    /** Compiles the expression, and tries it on the repetitive texts that make a careless one explode. */
    RegularCondition(String column, String expression) {
        this.column = column;
        try {
            this.pattern = Pattern.compile(NEVER + expression);
            refuseHugeCounts(expression);
            (expression + "a0 ")
                    .chars()
                    .distinct()
                    .limit(100)
                    .forEach(c -> run(Character.toString(c).repeat(PROBE_LENGTH) + "\0"));
        } catch (PatternSyntaxException e) {
            throw new InvalidInputException(
                    "The value is not a regular expression: " + e.getDescription() + " near its character "
                            + Math.max(1, Math.min(expression.length(), e.getIndex() + 1 - NEVER.length())) + ".",
                    "Write .* for any text, a|b for a choice, and a backslash before a bracket that stands for itself.",
                    e);
        } catch (TooCostly | StackOverflowError e) {
            throw new InvalidInputException("The regular expression takes too many steps.", SIMPLIFY, e);
        }
    }

    /** A group that repeats without reading anything is not metered, so the counts are judged as written. */
    private static void refuseHugeCounts(String expression) {
        double rounds = COUNTED_GROUP
                .matcher(expression)
                .results()
                .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
                .reduce(1, (left, right) -> left * right);
        if (rounds > MOST_ROUNDS) {
            throw new TooCostly();
        }
    }

    String column() {
        return column;
    }

    /** Throws {@link BadRowException} if the answer costs too much. */
    boolean matches(String value, Table table) {
        try {
            return run(value);
        } catch (TooCostly | StackOverflowError e) {
            throw new BadRowException(
                    FilterCodes.COSTLY,
                    "The regular filter on " + table.qualifiedName() + "." + column
                            + " takes too many steps on a value of " + value.length() + " characters.",
                    SIMPLIFY);
        }
    }

    private boolean run(String value) {
        return pattern.matcher(new MeteredText(value))
                .useTransparentBounds(true)
                .matches();
    }

    private static final class TooCostly extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Counts the matcher's reads. With transparent bounds a look-ahead asks for the length, so that counts too. */
    private static final class MeteredText implements CharSequence {
        private final String text;
        private long stepsLeft;

        MeteredText(String text) {
            this.text = text;
            this.stepsLeft = BASE_STEPS + STEPS_PER_CHARACTER * text.length();
        }

        private void step() {
            if (--stepsLeft < 0) {
                throw new TooCostly();
            }
        }

        @Override
        public char charAt(int index) {
            step();
            return text.charAt(index);
        }

        @Override
        public int length() {
            step();
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
