package io.duckula.plugin.receiver;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.serializer.Message;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

    private final @Nullable Message message;
    private final Supplier<Map<String, String>> values;
    private final @Nullable String entry;

    private Comparison(
            Result result,
            List<String> fields,
            long storedVersion,
            @Nullable Message message,
            Supplier<Map<String, String>> values,
            @Nullable String entry) {
        this.entry = entry;
        this.values = values;
        this.message = message;
        this.result = result;
        this.fields = List.copyOf(fields);
        this.storedVersion = storedVersion;
    }

    /** The target has no entry for the row. */
    public static Comparison missing() {
        return new Comparison(Result.MISSING, List.of(), Change.NO_VERSION, null, Map::of, null);
    }

    /** The target has an entry, which is equal unless fields are named. */
    public static Comparison found(List<String> differingFields, long storedVersion) {
        return new Comparison(
                differingFields.isEmpty() ? Result.EQUAL : Result.DIFFERENT,
                differingFields,
                storedVersion,
                null,
                Map::of,
                null);
    }

    /** The target has a message for the row. It counts as equal unless the host, which reads it in the job's format, finds another row in it. */
    public static Comparison ofMessage(Message stored) {
        return new Comparison(Result.EQUAL, List.of(), Change.NO_VERSION, stored, Map::of, null);
    }

    /** This comparison with the entry's values by field, without those that are NULL. They are asked for only to show one row. */
    public Comparison holding(Supplier<Map<String, String>> stored) {
        return new Comparison(result, fields, storedVersion, message, stored, entry);
    }

    /** This comparison with the {@linkplain Inspector.Entry#label label} that a scan gives the entry. It is optional, and spares a search for orphans looking up the rows that have just been compared. */
    public Comparison at(@Nullable String label) {
        return new Comparison(result, fields, storedVersion, message, values, label);
    }

    /** What {@link #at} was given; otherwise null. */
    public @Nullable String entry() {
        return entry;
    }

    /** What {@link #holding} was given; otherwise empty. */
    public Map<String, String> values() {
        return values.get();
    }

    /** What {@link #ofMessage} was given; otherwise null. */
    public @Nullable Message message() {
        return message;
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
