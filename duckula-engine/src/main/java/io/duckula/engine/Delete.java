package io.duckula.engine;

import io.duckula.common.fleet.Assignments;
import io.duckula.common.job.JobControl;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.function.Consumer;

/** Deletes a spec together with its state in ZooKeeper, such as a task's checkpoint, and the files kept for it. */
final class Delete {
    private final EngineContext engine;
    private final SpecStore store;

    Delete(EngineContext engine) {
        this.engine = engine;
        this.store = engine.specs();
    }

    void run(SpecKey key, boolean keepsSlot, Consumer<Snapshot> precondition) {
        Snapshot stored;
        do {
            stored = store.snapshot();
            store.document(key);
            precondition.accept(stored);
            refuseIfUsed(key, stored);
            if (key.kind() == Kind.TASK
                    && !keepsSlot
                    && !engine.job(key).readOnlyStore().names().isEmpty()) {
                release(key);
            }
        } while (!store.delete(stored, key));
        if (key.kind() == Kind.PLUGIN) {
            new PluginFiles(engine).removeUpload(key);
        } else if (key.kind() == Kind.OFFLINE) {
            BinlogFiles.removeCopies(key, engine.installation());
        }
    }

    /** A task whose spec cannot be read must still be deletable. */
    private void release(SpecKey task) {
        ResolvedJob job;
        try {
            job = ResolvedJob.of(task, engine);
        } catch (InvalidInputException | FatalException unreadable) {
            return;
        }
        job.stream().release();
    }

    /** Without its spec the index would be sent every column, also those that the spec leaves out. */
    private boolean writesTo(Spec spec, SpecKey index) {
        if (index.kind() != Kind.INDEX || !spec.kind().isJob()) {
            return false;
        }
        JobConfig job = engine.config(spec.key());
        return job.middleware().id().equals(store.document(index).members().get("middleware"))
                && job.rules().all().stream().anyMatch(rule -> index.id().equals(rule.item("index")));
    }

    private void refuseIfUsed(SpecKey key, Snapshot stored) {
        // Only a later kind can refer to this one, so a spec that cannot be read is in the way of no other deletion.
        List<Spec> later = stored.documents().values().stream()
                .filter(document -> document.key().kind().compareTo(key.kind()) > 0)
                .map(document -> document.read(store.secrets()).spec())
                .toList();
        refuseIfUsed(key, later);
    }

    /** Throws {@link InvalidInputException} if one of these specs needs it, or something runs that does. */
    void refuseIfUsed(SpecKey key, List<Spec> later) {
        List<String> users = key.kind() == Kind.PLUGIN
                ? PluginChecks.users(key.id(), engine.plugins(), later)
                : later.stream()
                        .filter(spec -> spec.references().contains(key) || writesTo(spec, key))
                        .map(spec -> spec.key().toString())
                        .toList();
        if (!users.isEmpty()) {
            throw new InvalidInputException(
                    "Cannot delete " + key + ": it is used by " + String.join(", ", users) + ".",
                    "Delete or change " + (users.size() == 1 ? "that" : "those") + " first.");
        }
        if (key.kind().isJob() && new JobControl(store.session(), key.kind().label(), key.id()).isStarted()) {
            throw new InvalidInputException(
                    "Cannot delete " + key + ": it is started.",
                    "Stop it first, with `duckula stop " + key.kind() + " " + key.id() + "`.");
        }
        if (key.kind() == Kind.SERVER && new Assignments(store.session()).anyOn(key.id())) {
            throw new InvalidInputException(
                    "Cannot delete " + key + ": the scheduler has jobs on it.",
                    "Stop them or run `duckula server drain " + key.id() + "`, while a console runs.");
        }
        if (store.isRunning(key)) {
            throw new InvalidInputException(
                    "Cannot delete " + key + ": it is running.",
                    "Stop it and any standby first. A process that was killed counts until its ZooKeeper session expires.");
        }
    }
}
