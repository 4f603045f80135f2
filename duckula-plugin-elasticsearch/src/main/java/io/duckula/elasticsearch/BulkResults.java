package io.duckula.elasticsearch;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Batch;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reports each change of a bulk by what the server answered to its actions. Thread-safe. */
final class BulkResults {
    private static final Pattern STORED_VERSION = Pattern.compile("current version \\[(\\d+)]");
    private static final Pattern FIELD =
            Pattern.compile("(?:field|mapping for|introduction of)[ =][\\[\"]([^\\]\"]+)[\\]\"]");

    /** Refusals that come with the status of a bad document, though any other would get them too. */
    private static final Pattern OF_THE_INDEX = Pattern.compile(
            "pipeline with id \\[|Pipeline processor configured for non-existent"
                    + "|routing is required|no write index is defined|only write ops with an op_type|Validation Failed: 1: this action would add");

    private final PluginContext context;
    private final Duration tombstoneLifetime;
    private long reachedVersion;

    BulkResults(PluginContext context, Duration tombstoneLifetime) {
        this.context = context;
        this.tombstoneLifetime = tombstoneLifetime;
    }

    static boolean isConflict(Reply item) {
        return item.type().equals("version_conflict_engine_exception");
    }

    /** A delete that finds nothing has the status 404, but no error. */
    static boolean succeeded(Reply item) {
        return !item.body().has("error") && (item.isOk() || item.status() == 404);
    }

    /** A change fails with the gravest failure among its actions, and is superseded only if all of them are. */
    void report(Batch batch, Bulk bulk, List<Reply> items) {
        warnIfLate(batch, bulk);
        List<Bulk.Action> actions = bulk.actions();
        int at = 0;
        while (at < actions.size()) {
            int change = actions.get(at).change();
            DuckulaException gravest = null;
            boolean written = false;
            for (; at < actions.size() && actions.get(at).change() == change; at++) {
                boolean succeeded = succeeded(items.get(at));
                DuckulaException failure = succeeded
                        ? null
                        : failure(
                                items.get(at),
                                actions.get(at),
                                batch.change(change).table());
                written |= succeeded;
                gravest = gravity(failure) > gravity(gravest) ? failure : gravest;
            }
            if (gravest != null) {
                batch.failed(change, gravest);
            } else if (written) {
                batch.durable(change);
            } else {
                batch.superseded(change);
            }
        }
    }

    /** A bad row may be parked, so it counts only once nothing else of its change is left to retry. */
    private static int gravity(@Nullable DuckulaException failure) {
        if (failure == null) {
            return 0;
        }
        return failure instanceof BadRowException ? 1 : failure instanceof RetriableException ? 2 : 3;
    }

    /** A dump looks after its own late chunks. */
    private void warnIfLate(Batch batch, Bulk bulk) {
        if (bulk.isVersioned() && bulk.age().compareTo(tombstoneLifetime) > 0) {
            bulk.actions().stream()
                    .map(action -> batch.change(action.change()))
                    .filter(change -> change.operation() == Operation.INSERT || change.operation() == Operation.UPDATE)
                    .map(change -> change.table().qualifiedName())
                    .distinct()
                    .forEach(table -> context.warn(
                            "late:" + table,
                            "Rows of " + table + " took " + bulk.age().toSeconds()
                                    + " s to be acknowledged, longer than a delete is remembered, so a deleted row may be back in the index.",
                            "Run `duckula resync` for the job."));
        }
    }

    /** Null for a write that a later one has overtaken. */
    private @Nullable DuckulaException failure(Reply item, Bulk.Action action, Table table) {
        if (isConflict(item)) {
            return conflict(item, action, table);
        }
        if (item.type().equals("index_not_found_exception") || item.type().equals("invalid_index_name_exception")) {
            return ConcreteIndex.gone(action.index());
        }
        if (item.status() == 400 && OF_THE_INDEX.matcher(item.reason()).lookingAt()) {
            return new FatalException(
                    SearchCodes.REFUSED,
                    "The index " + action.index() + " takes no document: " + item.reason(),
                    "Create its ingest pipeline or correct its settings, mapping or alias, and start the job again.");
        }
        if (item.status() != 400 || item.isRetriable()) {
            return item.failure("write to the index " + action.index());
        }
        Matcher field = FIELD.matcher(item.reason());
        return new BadRowException(
                SearchCodes.BAD_ROW,
                "The index " + action.index() + " refused "
                        + (field.find() ? "the field " + field.group(1) + " of " : "") + "the document '" + action.id()
                        + "' from " + table.qualifiedName() + ": " + item.reason(),
                "Change the field's type under fields in the index's spec and reindex, or set onBadRow: deadLetter to park such rows.");
    }

    private @Nullable DuckulaException conflict(Reply item, Bulk.Action action, Table table) {
        Matcher stored = STORED_VERSION.matcher(item.reason());
        // The id comes first in the reason, and may hold anything.
        long version = stored.results()
                .reduce((earlier, later) -> later)
                .map(last -> Long.parseLong(last.group(1)))
                .orElse(0L);
        try {
            return hasReached(version)
                    ? null
                    : new FatalException(
                            Code.VERSION_AHEAD,
                            "The document '" + action.id() + "' in the index " + action.index() + " has the version "
                                    + version + ", which the source of " + table.qualifiedName()
                                    + " has not reached, so its changes would be ignored.",
                            "If several instances have this key, set the index's documentId; if rows move between them, set"
                                    + " 'versioning':'off' in the rule; if another program wrote the index, reindex it.");
        } catch (DuckulaException e) {
            return e;
        }
    }

    private synchronized boolean hasReached(long version) {
        if (version > reachedVersion) {
            long now = context.sourceVersion();
            reachedVersion = now == Change.NO_VERSION ? version : Math.max(reachedVersion, now);
        }
        return version <= reachedVersion;
    }
}
