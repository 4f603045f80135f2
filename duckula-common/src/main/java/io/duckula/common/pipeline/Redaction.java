package io.duckula.common.pipeline;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes a row's values out of an error, which a target may have quoted them in. Errors reach logs, viewers of the console and
 * webhooks, none of which may see the data. The key stays, since it is how an operator finds the row.
 */
public final class Redaction {
    private static final String BLANK = "***";

    /** Shorter values occur in any sentence by chance, so they count only between quotes or brackets. */
    private static final int SHORTEST_UNQUOTED = 4;

    private static final int SHORTEST_PART = 3;
    private static final String NO_WORD_BEFORE = "(?<![A-Za-z0-9_])";
    private static final String NO_WORD_AFTER = "(?![A-Za-z0-9_])";

    /** Each has the quoted text as its one group. */
    private static final List<Pattern> QUOTATIONS = Stream.of(
                    NO_WORD_BEFORE + "'(.*?)'" + NO_WORD_AFTER,
                    NO_WORD_BEFORE + "\"(.*?)\"" + NO_WORD_AFTER,
                    "\\[([^\\[\\]]*)]",
                    NO_WORD_BEFORE + "\\(([^()]*)\\)")
            .map(expression -> Pattern.compile(expression, Pattern.DOTALL))
            .toList();

    private Redaction() {}

    /** The text with three stars for each value of the change, whole or cut short, that is not part of its key. If a value cannot be read, every quotation but that of a name is taken for it. */
    public static String of(String text, Change change) {
        Set<String> names =
                new HashSet<>(List.of(change.table().database(), change.table().name()));
        change.table().columns().forEach(column -> names.add(column.name()));
        List<String> values = new ArrayList<>();
        boolean someUnread = false;
        for (Row image : Stream.of(change.before(), change.after())
                .filter(Objects::nonNull)
                .toList()) {
            for (int column = 0; column < image.table().columns().size(); column++) {
                try {
                    (image.table().key().contains(column) ? names : values)
                            .add(Objects.requireNonNullElse(image.textOrNull(column), ""));
                } catch (DuckulaException | OutOfMemoryError unreadable) {
                    // The value may be the very one that cannot be read, or that is too large to copy.
                    someUnread = true;
                }
            }
        }
        values.removeIf(value -> value.isBlank() || names.contains(value));
        values.sort(Comparator.comparingInt(String::length).reversed());
        String redacted = text;
        for (String value : values) {
            if (value.length() >= SHORTEST_UNQUOTED && redacted.contains(value)) {
                redacted = redacted.replaceAll(NO_WORD_BEFORE + Pattern.quote(value) + NO_WORD_AFTER, BLANK);
            }
        }
        Predicate<String> isValue = someUnread ? quoted -> true : quoted -> quotesAny(quoted, values);
        for (Pattern quotation : QUOTATIONS) {
            redacted = quotation.matcher(redacted).replaceAll(found -> {
                String all = found.group();
                boolean secret = !names.contains(found.group(1)) && isValue.test(found.group(1));
                return Matcher.quoteReplacement(secret ? all.charAt(0) + BLANK + all.charAt(all.length() - 1) : all);
            });
        }
        return redacted;
    }

    /** Servers cut long values short, and MySQL joins those of a unique key with hyphens. */
    private static boolean quotesAny(String quoted, List<String> values) {
        String whole = quoted.replaceAll("^\\.{3}|\\.{3}$", "");
        return values.stream().anyMatch(value -> whole.length() >= SHORTEST_PART && value.contains(whole))
                || Stream.concat(Stream.of(whole), Stream.of(whole.split("-|, ", -1)))
                        .anyMatch(values::contains);
    }
}
