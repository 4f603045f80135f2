package io.duckula.common.spec;

import io.duckula.common.filter.Filter;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.text.UserInput;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a job's member {@code transforms}, as steps in the order in which they are applied. */
record TransformFields(FieldReader entry, int number, String table, boolean optional) {
    private static final Set<String> TYPED_MEMBERS = Set.of("value", "type");

    static List<Filter> read(FieldReader job) {
        List<Filter> steps = new ArrayList<>();
        int number = 0;
        for (FieldReader entry : job.numbered("transforms", null)) {
            steps.addAll(new TransformFields(
                            entry,
                            ++number,
                            entry.required("table", FilterFields::pattern, "*.*"),
                            entry.optional("optional", FieldValues::flag, false))
                    .steps());
        }
        return steps;
    }

    private List<Filter> steps() {
        List<Filter> steps = new ArrayList<>();
        // Passing over an empty one, as a script leaves it, would send what was meant to be held back.
        Stream.of("where", "drop")
                .filter(name -> !entry.has(name) && entry.names().stream().anyMatch(name::equalsIgnoreCase))
                .forEach(name -> entry.refuse(
                        name, "The field " + name + " of a transform is empty.", "Give it a value, or remove it."));
        Optional.ofNullable(entry.optional("where", text -> text))
                .ifPresent(condition -> steps.add(step("where", "", condition, "")));
        entry.tree("add").forEach((column, value) -> {
            if (value instanceof String expression) {
                steps.add(step("add", column, expression, ""));
            } else if (value instanceof Map<?, ?> typed
                    && typed.keySet().equals(TYPED_MEMBERS)
                    && typed.get("value") instanceof String expression
                    && typed.get("type") instanceof String type) {
                steps.add(step("add", column, expression, type));
            } else {
                entry.refuse(
                        "add",
                        "The added column " + UserInput.quote(column) + " has no expression.",
                        "Write one in single quotes, or {value: 'total * 2', type: 'decimal(12,2)'}.");
            }
        });
        entry.list("drop", text -> text).forEach(column -> steps.add(step("drop", column, "", "")));
        entry.tree("rename").forEach((column, value) -> {
            if (value instanceof String name && !name.isBlank()) {
                steps.add(step("rename", column, name, ""));
            } else {
                entry.refuse(
                        "rename",
                        "The column " + UserInput.quote(column) + " has no new name.",
                        "Write rename: {OLD: NEW}.");
            }
        });
        return steps;
    }

    private Filter step(String kind, String column, String value, String type) {
        return new Filter(
                table,
                TablePattern.parse(table),
                kind,
                column,
                UserInput.trim(value),
                optional,
                number,
                UserInput.trim(type));
    }
}
