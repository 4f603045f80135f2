package io.duckula.filter;

import io.duckula.filter.expression.AddedType;
import io.duckula.filter.expression.Expression;
import io.duckula.filter.expression.ValueCache;
import io.duckula.plugin.SpecTextException;
import org.jspecify.annotations.Nullable;

/**
 * One step of a transform.
 *
 * @param member where the spec has it
 * @param value for a rename, the new name
 * @param expression that of a where or an added column
 * @param type the one that an added column declares
 */
record Step(
        String kind,
        String member,
        String column,
        String value,
        @Nullable Expression expression,
        @Nullable AddedType type) {
    /** Throws {@link SpecTextException} if it is malformed. */
    static Step parse(String kind, String member, String column, String value, String type, ValueCache values) {
        return new Step(
                kind,
                member,
                column,
                value,
                kind.equals("where") || kind.equals("add") ? new Expression(member, value, values) : null,
                type.isEmpty() ? null : AddedType.parse(member, type));
    }

    boolean isWhere() {
        return kind.equals("where");
    }

    SpecTextException mistake(String word, String problem, String cure) {
        return new SpecTextException(member, word, 0, "The field " + member + " " + problem, cure);
    }
}
