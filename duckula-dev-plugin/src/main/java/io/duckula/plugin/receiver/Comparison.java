package io.duckula.plugin.receiver;

import io.duckula.plugin.change.Change;
import java.util.List;

/** How a target's entry compares with its row. */
public final class Comparison {
    /** The verdict. */
    public enum Result {
        EQUAL,
        MISSING,
        DIFFERENT
    }

    private final Result result;
    private final List<String> fields;
    private final long storedVersion;

    private Comparison(Result result, List<String> fields, long storedVersion) {
        this.result = result;
        this.fields = List.copyOf(fields);
        this.storedVersion = storedVersion;
    }

    /** The target has no entry for the row. */
    public static Comparison missing() {
        return new Comparison(Result.MISSING, List.of(), Change.NO_VERSION);
    }

    /** The target has an entry, which is equal unless fields are named. */
    public static Comparison found(List<String> differingFields, long storedVersion) {
        return new Comparison(
                differingFields.isEmpty() ? Result.EQUAL : Result.DIFFERENT, differingFields, storedVersion);
    }

    /** How the row and its entry in the target compare. */
    public Result result() {
        return result;
    }

    /** The fields that differ; empty unless the result is {@link Result#DIFFERENT}. */
    public List<String> fields() {
        return fields;
    }

    /** The entry's version, or {@link Change#NO_VERSION}. Above the row's, it means that the row has changed since. */
    public long storedVersion() {
        return storedVersion;
    }

    @Override
    public String toString() {
        return fields.isEmpty() ? result.toString() : result + " in " + String.join(", ", fields);
    }
}
