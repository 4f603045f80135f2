package io.duckula.engine;

import io.duckula.common.JobCodes;
import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.deadletter.ParkedChange;
import io.duckula.common.deadletter.ParkedMessage;
import io.duckula.common.job.Destination;
import io.duckula.common.job.LocalJob;
import io.duckula.common.spec.SpecKey;
import io.duckula.consumer.RecordDecoder;
import io.duckula.engine.assembly.StoredJobDefinition;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.transform.DeadLetterMasks;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.TargetKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends a job's dead letters to its target again, in this process, whether or not the job is running. Run once. */
public final class DeadLetterReplay {
    /**
     * What became of a letter.
     *
     * @param refusal why it stays; null if it was delivered and is gone
     */
    public record Outcome(DeadLetter letter, @Nullable String refusal) {}

    private final EngineContext engine;
    private final StoredJobDefinition job;
    private final LocalJob run;
    private final Map<Table, Table> tables = new HashMap<>();
    private @Nullable RecordDecoder decoder;

    DeadLetterReplay(SpecKey key, EngineContext engine) {
        this.engine = engine;

        this.job = new StoredJobDefinition(key, engine);

        this.run = new LocalJob(key.toString());
    }

    /** Replays the letters that are there now, oldest first. */
    public List<Outcome> run() {
        DeadLetters letters = job.letters(run.context());
        List<DeadLetters.Stored> stored = letters.list();
        if (stored.isEmpty()) {
            return List.of();
        }
        DeadLetterSource source = new DeadLetterSource(
                letters,
                stored,
                letter -> restore(letter).stream().map(this::outOfTurn).toList());
        Destination destination = job.rereading().outOfTurn(job.target(), "dead-letters --replay");
        run.run(source, context -> destination.open(context).parking(source), job.openQueries());
        return source.outcomes();
    }

    /** Ends the replay soon; what is not acknowledged by then stays. Safe from any thread. */
    public void stop() {
        run.stop();
    }

    private List<Change> restore(DeadLetter letter) {
        ParkedChange change = letter.change();
        if (change != null) {
            Rule rule = job.config().rules().match(change.database(), change.table());
            if (rule == null) {
                throw new BadRowException(
                        JobCodes.DEAD_LETTER_KEPT,
                        "No rule of the job picks its table any more.",
                        "Add one, or discard the letter.");
            }
            Change asParked = restore(change, DeadLetterMasks.ruleFor(change, rule));
            // A row that is read again has passed no filter, so it must come under the plain rule.
            return List.of(
                    outOfTurn(asParked).needsLookup() ? restore(DeadLetterMasks.forLookup(change), rule) : asParked);
        }
        ParkedMessage message = letter.message();
        if (message == null) {
            throw new BadRowException(
                    JobCodes.DEAD_LETTER_KEPT,
                    "The record was too large to keep, so only the topic has it.",
                    "Produce it anew, or heal the target with a dump; then discard the letter.");
        }
        if (decoder == null) {
            decoder = job.decoder(run.context());
        }
        return decoder.decode(message.restore(engine.specs().secrets()), letter.position());
    }

    private Change restore(ParkedChange change, Rule rule) {
        return change.restore(tables.computeIfAbsent(change.table(rule), table -> table));
    }

    /** A parked row is old by now. It goes to a keyed target as it is only if its version makes that safe. */
    private Change outOfTurn(Change change) {
        TargetKind target = job.config().targetKind(engine.plugins());
        if (job.config().instance() != null) {
            return target == TargetKind.LOG || change.operation() == Operation.DDL ? change : change.needingLookup();
        }
        boolean safe = target == TargetKind.LOG
                || (target == TargetKind.VERSIONED && change.version() != Change.NO_VERSION && !change.needsLookup());
        if (!safe) {
            throw new BadRowException(
                    Code.NEEDS_INSTANCE,
                    "Its row must be read from the source again, and the job has no instance.",
                    "Give the consumer the member instance.");
        }
        return change;
    }
}
