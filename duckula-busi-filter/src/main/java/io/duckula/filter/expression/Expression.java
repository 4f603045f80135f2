package io.duckula.filter.expression;

import static java.util.Objects.requireNonNull;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelIssue;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.exceptions.CelInvalidArgumentException;
import dev.cel.common.exceptions.CelRuntimeException;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.CelType;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelVariableResolver;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, which is well-formed. One thread uses it. */
public final class Expression {
    private static final Code UNANSWERED = Code.of("transform-value");
    private static final String SYNTAX =
            "Write CEL, such as tenant == \"acme\" && total > 0: it has ==, !=, &&, || and ! where SQL has =, <>, AND, OR and NOT.";

    private static final Pattern LOOKALIKES =
            Pattern.compile("[\\p{Pi}\\p{Pf}\\p{Zs}\\p{Cf}\\p{InHalfwidthAndFullwidthForms}&&[^ ]]");

    private final String member;
    private final String text;
    private final CelAbstractSyntaxTree parsed;

    /** By the names of the columns, with the id of each one's first use. */
    private final Map<String, Long> uses = new LinkedHashMap<>();

    /** Shards and the versions of a table mostly agree on the kinds of these columns. */
    private final Map<List<ValueKind>, Compiled> compiled = new HashMap<>();

    private final ValueCache values;

    private record Compiled(CelAbstractSyntaxTree checked, CelRuntime.Program program) {}

    /** Throws {@link SpecTextException} if the text, which that member of a spec holds, is malformed. */
    public Expression(String member, String text, ValueCache values) {
        this.values = values;
        this.member = member;
        this.text = text;
        try {
            this.parsed = Language.parse(text);
        } catch (CelValidationException e) {
            throw mistake(
                    e,
                    LOOKALIKES.matcher(text).find()
                            ? "It has a curly quote, full-width punctuation or a no-break space. Outside a text, retype those in ASCII."
                            : SYNTAX);
        }
        CelNavigableAst.fromAst(parsed)
                .getRoot()
                .allNodes()
                .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.IDENT)
                .forEach(node -> uses.putIfAbsent(node.expr().ident().name(), node.id()));
    }

    private SpecTextException mistake(CelValidationException refused, String cure) {
        CelIssue issue = refused.getErrors().get(0);
        int line = Math.max(0, issue.getSourceLocation().getLine() - 1);
        int before = Stream.of(text.split("\n", -1))
                .limit(line)
                .mapToInt(each -> (int) each.codePoints().count() + 1)
                .sum();
        return mistake(before + issue.getSourceLocation().getColumn(), plainly(issue.getMessage()), cure);
    }

    /** Without the names that only CEL's own users know. */
    private static String plainly(String message) {
        return message.replaceFirst("(?s) \\((candidates|in container).*", "")
                .replace("_equals_", "==")
                .replace("_differs_", "!=")
                .replaceAll("'_?(\\W+?)_(:)?_?'", "'$1$2'")
                .replaceAll("wrapper\\((\\w+)\\)", "$1")
                .replace("google.protobuf.Timestamp", "timestamp")
                .replace("google.protobuf.Duration", "duration");
    }

    /** {@code codePoints} are those before the mistake. */
    SpecTextException mistake(int codePoints, String problem, String cure) {
        int before = Math.max(0, Math.min(codePoints, text.codePointCount(0, text.length())));
        return new SpecTextException(
                member,
                text,
                text.offsetByCodePoints(0, before),
                "The expression in " + member + " has a mistake at its character " + (before + 1) + ": " + problem
                        + ".",
                cure);
    }

    /** Throws {@link SpecTextException} if it does not fit the table's columns. */
    Bound bind(Table table) {
        List<Integer> columns = new ArrayList<>();
        uses.forEach((name, id) -> {
            if (table.indexOf(name) < 0) {
                throw mistake(
                        parsed.getSource().getPositionsMap().getOrDefault(id, 0),
                        table.qualifiedName() + " has no column '" + name + "' at that step",
                        Spelling.suggest(name, table.columnNames())
                                + " A text needs quotes of its own, as in '\"eu\"'.");
            }
            columns.add(table.indexOf(name));
        });
        List<ValueKind> kinds = columns.stream()
                .map(column -> ValueKind.of(table.columns().get(column)))
                .toList();
        return new Bound(table, columns, kinds, compiled.computeIfAbsent(kinds, this::compile));
    }

    private Compiled compile(List<ValueKind> kinds) {
        Map<String, CelType> variables = new HashMap<>();
        uses.keySet()
                .forEach(name -> variables.put(name, kinds.get(variables.size()).type()));
        try {
            CelAbstractSyntaxTree checked = Language.check(parsed, variables);
            return new Compiled(checked, Language.RUNTIME.createProgram(checked));
        } catch (CelValidationException e) {
            throw mistake(
                    e, "Correct it, or convert a value with string(), int(), double(), decimal() or timestamp().");
        } catch (CelEvaluationException e) {
            throw mistake(0, String.valueOf(e.getMessage()), SYNTAX);
        }
    }

    /** Throws {@link SpecTextException} if it does not fit the table's columns, or is no condition. */
    public Bound asCondition(Table table) {
        Bound bound = bind(table);
        if (bound.kind() != ValueKind.BOOL) {
            throw mistake(0, "it gives neither true nor false", "Compare its value with something, as in paid != 0.");
        }
        return bound;
    }

    /** The expression for the rows of one version of a table. */
    public final class Bound {
        private final Table table;
        private final List<Integer> columns;
        private final int[] needed;
        private final Compiled form;
        private final Map<String, DirectProgram> inputs = new HashMap<>();
        private final @Nullable DirectProgram direct;

        private Bound(Table table, List<Integer> columns, List<ValueKind> kinds, Compiled form) {
            this.table = table;
            this.columns = columns;
            this.needed = columns.stream().mapToInt(Integer::intValue).toArray();

            this.form = form;
            for (String name : uses.keySet()) {
                ValueKind kind = kinds.get(inputs.size());
                int column = columns.get(inputs.size());
                inputs.put(name, row -> values.read(row, column, kind));
            }
            this.direct =
                    DirectProgram.of(form.checked, form.checked.getExpr(), name -> requireNonNull(inputs.get(name)));
        }

        /** Those that it reads. */
        public List<Integer> columns() {
            return columns;
        }

        /** Whether an image has all of them. */
        public boolean canRead(Row row) {
            for (int column : needed) {
                if (!row.isPresent(column)) {
                    return false;
                }
            }
            return true;
        }

        /** False where NULLs leave a condition open. Throws {@link BadRowException} if it has no answer for these values. */
        public boolean holds(Row row) {
            return evaluate(row) instanceof Boolean result && result;
        }

        /** Null unless it is one that a column can have. */
        @Nullable
        ValueKind kind() {
            return ValueKind.of(form.checked.getResultType());
        }

        int scale() {
            return new Scales(form.checked, table).of(form.checked.getExpr());
        }

        Object evaluate(Row row) {
            Object result = null;
            try {
                result = direct == null ? null : direct.evaluate(row);
            } catch (CelRuntimeException noNumber) {
                // The runtime words it.
            }
            return result != null ? result : interpret(row);
        }

        /** The types are checked, so an operator can fail to take its operands only because one is NULL. Its result then is NULL too. */
        Object interpret(Row row) {
            try {
                return form.program.eval((CelVariableResolver) name ->
                        Optional.ofNullable(requireNonNull(inputs.get(name)).evaluate(row)));
            } catch (CelEvaluationException e) {
                if (e.getCause() instanceof DuckulaException unreadable) {
                    throw unreadable;
                }
                if (e.getErrorCode() == CelErrorCode.OVERLOAD_NOT_FOUND
                        || String.valueOf(e.getMessage()).endsWith("NULL_VALUE")) {
                    return NullValue.NULL_VALUE;
                }
                throw noAnswer(reason(e));
            }
        }

        /** CEL's own messages may quote a value, which must not reach a log. */
        private static String reason(CelEvaluationException failure) {
            if (failure.getCause() instanceof CelInvalidArgumentException own && own.getCause() == null) {
                return String.valueOf(own.getMessage());
            }
            return switch (failure.getErrorCode()) {
                case DIVIDE_BY_ZERO -> "it divides by zero";
                case NUMERIC_OVERFLOW -> "a number or a time is out of range";
                case BAD_FORMAT -> "a text cannot be converted";
                default -> "a function does not take one of its values";
            };
        }

        BadRowException noAnswer(String reason) {
            return new BadRowException(
                    UNANSWERED,
                    "The expression in " + member + " has no result for this row of " + table.qualifiedName() + ": "
                            + reason + ".",
                    "Have it allow for such values, as with round() or CONDITION ? ONE : OTHER, or set onBadRow: deadLetter to park such rows.");
        }
    }
}
