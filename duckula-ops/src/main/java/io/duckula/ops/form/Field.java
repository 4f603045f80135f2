package io.duckula.ops.form;

import io.duckula.common.spec.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One member as a form shows it. Whether a value is allowed is left to the spec's own reading.
 *
 * @param member its path, such as {@code tls.mode}
 * @param example shown while it is empty: the default, or else a sample
 * @param choices the values of a choice, or suggestions for a text
 * @param source the kind whose ids are the choices, or null
 * @param types the types of server or middleware to which it applies; empty for all
 * @param columns those of each row
 */
public record Field(
        String member,
        Control control,
        Section section,
        boolean required,
        String example,
        List<String> choices,
        @Nullable Kind source,
        List<String> types,
        List<Field> columns) {

    static Field of(String member, Control control, String example) {
        return new Field(member, control, Section.MAIN, false, example, List.of(), null, List.of(), List.of());
    }

    static Field text(String member, String example) {
        return of(member, Control.TEXT, example);
    }

    /** {@code fallback} is what holds if none is chosen. */
    static Field choice(String member, String fallback, String... choices) {
        return of(member, Control.CHOICE, fallback).offering(List.of(choices));
    }

    static Field reference(String member, Control control, Kind source) {
        return new Field(member, control, Section.MAIN, false, "", List.of(), source, List.of(), List.of());
    }

    static Field rows(String member, Control control, Field... columns) {
        return new Field(member, control, Section.MAIN, false, "", List.of(), null, List.of(), List.of(columns));
    }

    Field demanded() {
        return new Field(member, control, section, true, example, choices, source, types, columns);
    }

    Field in(Section other) {
        return new Field(member, control, other, required, example, choices, source, types, columns);
    }

    Field offering(List<String> values) {
        return new Field(member, control, section, required, example, values, source, types, columns);
    }

    Field only(String... withTypes) {
        return new Field(member, control, section, required, example, choices, source, List.of(withTypes), columns);
    }

    /** The name of the input for one column of one row. */
    public String cell(int row, Field column) {
        return member + "." + row + "." + column.member();
    }
}
