package io.duckula.elasticsearch;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.change.Table;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The member {@code documentId}: text around {@code {key}} that tells apart the tables whose keys collide. */
record IdTemplate(String text) {
    static final IdTemplate PLAIN = new IdTemplate("{key}");

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(instance|db|table|shard|key)}");
    private static final int LONGEST = 100;

    /** Throws {@link FatalException} if the template is malformed. */
    static IdTemplate parse(@Nullable String text, boolean join) {
        if (text == null) {
            return PLAIN;
        }
        if (text.split("\\{key}", -1).length != 2
                || text.contains("}{")
                || text.length() > LONGEST
                || PLACEHOLDER.matcher(text).replaceAll("").matches("(?s).*[{}].*")) {
            throw new OptionException(
                    "documentId",
                    "The field documentId is malformed.",
                    "Use {key} once, and any of {instance}, {db}, {table} and {shard}, with a separator between them: '{db}:{shard}:{key}'.");
        }
        if (join && text.contains("{table}")) {
            throw new OptionException(
                    "documentId",
                    "The field documentId has {table}, from which a child cannot work out its parent's id.",
                    "Use {shard}, the number at the end of the table's name.");
        }
        return new IdTemplate(text);
    }

    String before(Table table, String instance) {
        return fill(text.substring(0, text.indexOf(PLAIN.text)), table, instance);
    }

    String after(Table table, String instance) {
        return fill(text.substring(text.indexOf(PLAIN.text) + PLAIN.text.length()), table, instance);
    }

    private static String fill(String part, Table table, String instance) {
        if (instance.isEmpty() && part.contains("{instance}")) {
            throw new FatalException(
                    SearchCodes.COLUMNS,
                    "The ids of " + table.qualifiedName() + " hold its instance, and this job names none.",
                    "Give the job the field instance.");
        }
        return PLACEHOLDER
                .matcher(part)
                .replaceAll(placeholder -> Matcher.quoteReplacement(
                        switch (placeholder.group(1)) {
                            case "instance" -> instance;
                            case "db" -> table.database();
                            case "table" -> table.name();
                            default -> table.name().replaceFirst("(?s)^.*?(\\d*)$", "$1");
                        }));
    }
}
