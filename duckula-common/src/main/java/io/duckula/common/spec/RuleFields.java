package io.duckula.common.spec;

import io.duckula.common.rule.TablePattern;
import io.duckula.common.spec.YamlNode.Entry;
import io.duckula.common.spec.YamlNode.Mapping;
import io.duckula.common.spec.YamlNode.Scalar;
import io.duckula.common.spec.YamlNode.Sequence;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads a rule that is written as a mapping: {@code tables}, and its items. */
final class RuleFields {
    private static final String TABLES = "tables";

    /** Takes the place of a faulty rule, so that the others are still judged under their own numbers. */
    private static final String STAND_IN = "*`*`{}";

    private RuleFields() {}

    /** The same rule in the text form, or one for each of its {@code tables}. */
    static String toText(Mapping rule, ParseContext reading) {
        List<String> tables = new ArrayList<>();
        StringJoiner items = new StringJoiner(",", "{", "}");
        for (Entry entry : rule.entries()) {
            try {
                if (UserInput.fold(entry.name()).equals(TABLES)) {
                    texts(entry).forEach(pattern -> tables.add(TablePattern.toRuleStart(pattern)));
                } else {
                    items.add(quote(entry.name()) + ":" + quote(String.join(",", texts(entry))));
                }
            } catch (InvalidInputException e) {
                reading.refuse(entry.line(), "rules", Finding.error(e));
                return STAND_IN;
            }
        }
        if (tables.isEmpty()) {
            reading.refuse(
                    rule.line(),
                    "rules",
                    Finding.error("This rule lacks the field tables.", "Add it, as in tables: shop.orders."));
            return STAND_IN;
        }
        return tables.stream().map(start -> start + items).collect(Collectors.joining(" & "));
    }

    private static List<String> texts(Entry entry) {
        List<String> texts = new ArrayList<>();
        for (YamlNode value : entry.value() instanceof Sequence list ? list.items() : List.of(entry.value())) {
            if (!(value instanceof Scalar scalar) || scalar.isNull()) {
                throw new InvalidInputException(
                        "The item " + UserInput.quote(entry.name()) + " of a rule has no text.",
                        "Give it one, in quotes if it has braces, as in topic: 'cdc.{db}.{table}'.");
            }
            texts.add(UserInput.trim(scalar.text()));
        }
        return texts;
    }

    private static String quote(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
