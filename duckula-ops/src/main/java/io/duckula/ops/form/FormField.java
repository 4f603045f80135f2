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
public record FormField(
        String member,
        Control control,
        Section section,
        boolean required,
        String example,
        List<String> choices,
        @Nullable Kind source,
        List<String> types,
        List<FormField> columns) {

    static FormField of(String member, Control control, String example) {
        return new FormField(member, control, Section.MAIN, false, example, List.of(), null, List.of(), List.of());
    }

    static FormField text(String member, String example) {
        return of(member, Control.TEXT, example);
    }

    /** {@code fallback} is what holds if none is chosen. */
    static FormField choice(String member, String fallback, String... choices) {
        return of(member, Control.CHOICE, fallback).offering(List.of(choices));
    }

    static FormField reference(String member, Control control, Kind source) {
        return new FormField(member, control, Section.MAIN, false, "", List.of(), source, List.of(), List.of());
    }

    static FormField rows(String member, Control control, FormField... columns) {
        return new FormField(member, control, Section.MAIN, false, "", List.of(), null, List.of(), List.of(columns));
    }

    FormField demanded() {
        return new FormField(member, control, section, true, example, choices, source, types, columns);
    }

    FormField in(Section other) {
        return new FormField(member, control, other, required, example, choices, source, types, columns);
    }

    FormField offering(List<String> values) {
        return new FormField(member, control, section, required, example, values, source, types, columns);
    }

    FormField only(String... withTypes) {
        return new FormField(member, control, section, required, example, choices, source, List.of(withTypes), columns);
    }

    /** The name of the input for one column of one row. */
    public String cell(int row, FormField column) {
        return member + "." + row + "." + column.member();
    }
}
