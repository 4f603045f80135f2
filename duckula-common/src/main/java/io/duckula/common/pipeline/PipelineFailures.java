package io.duckula.common.pipeline;

import io.duckula.common.JobCodes;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what a failure that no retry can cure means for the job, and words it for the operator. */
public final class PipelineFailures {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineFailures.class);
    private static final int LONGEST_KEY_VALUE = 100;

    private PipelineFailures() {}

    /** The failure itself if it is meant for operators; anything else is a defect, and is logged with its trace. */
    public static DuckulaException explain(Throwable failure) {
        if (failure instanceof DuckulaException explained) {
            return explained;
        }
        if (failure instanceof OutOfMemoryError) {
            return new FatalException(
                    JobCodes.OUT_OF_MEMORY,
                    "The job ran out of memory (" + failure.getMessage() + ").",
                    "Give it a larger heap, with resources.memory in its spec or -Xmx in DUCKULA_JAVA_OPTS; a single row must fit in it several times.",
                    failure);
        }
        LOG.error("Unexpected failure", failure);
        return new FatalException(
                JobCodes.UNEXPECTED,
                "The job failed unexpectedly: " + failure + ".",
                "This is a defect in duckula or in a plugin; report it with the trace in the job's log.",
                failure);
    }

    /** The failure that stops the job at this change. Every bad row, whichever plugin refused it, comes through here. */
    public static DuckulaException stopAt(Change change, DuckulaException failure) {
        if (!(failure instanceof BadRowException)) {
            String problem = Redaction.of(failure.problem(), change);
            return problem.equals(failure.problem())
                    ? failure
                    : new FatalException(failure.code(), problem, failure.cure());
        }
        String position = change.origin().position();
        return new FatalException(
                codeOf(failure),
                "Cannot deliver the %s of %s%s%s. %s"
                        .formatted(
                                change.operation().name().toLowerCase(Locale.ROOT),
                                change.table().qualifiedName(),
                                key(change),
                                position.isEmpty() ? "" : " at position " + position,
                                Redaction.of(failure.problem(), change)),
                failure.cure(),
                failure);
    }

    /** A failure without the values of the change that its text may quote. */
    static DuckulaException withoutValues(DuckulaException failure, Change change) {
        return failure instanceof BadRowException badRow ? redacted(badRow, change) : stopAt(change, failure);
    }

    /** As {@link #withoutValues}. */
    public static BadRowException redacted(BadRowException badRow, Change change) {
        return new BadRowException(codeOf(badRow), Redaction.of(badRow.problem(), change), badRow.cure());
    }

    /** The code of a bad row, for which its plugin need not have named one. */
    public static Code codeOf(DuckulaException badRow) {
        return badRow.code().equals(Code.UNSPECIFIED) ? JobCodes.BAD_ROW : badRow.code();
    }

    private static String key(Change change) {
        if (change.operation() == Operation.DDL) {
            return "";
        }
        return change.table().key().isEmpty() ? " (which has no key)" : " with key (" + key(change.row()) + ")";
    }

    /** A row's key for people to read, such as {@code id=7}; empty if its table has none. */
    public static String key(Row row) {
        StringJoiner key = new StringJoiner(", ");
        for (int column : row.table().key()) {
            key.add(row.table().columnName(column) + "=" + value(row, column));
        }
        return key.toString();
    }

    private static String value(Row row, int column) {
        try {
            String text = Objects.requireNonNullElse(row.textOrNull(column), "NULL");
            return text.length() <= LONGEST_KEY_VALUE ? text : text.substring(0, LONGEST_KEY_VALUE) + "...";
        } catch (DuckulaException unreadable) {
            // The key may be the very value that makes the row bad.
            return "?";
        }
    }
}
