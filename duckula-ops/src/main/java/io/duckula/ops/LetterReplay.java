package io.duckula.ops;

import io.duckula.common.Installation;
import io.duckula.common.JobCodes;
import io.duckula.common.job.Destination;
import io.duckula.common.job.LocalJob;
import io.duckula.common.letter.DeadLetter;
import io.duckula.common.letter.DeadLetters;
import io.duckula.common.letter.ParkedChange;
import io.duckula.common.letter.ParkedMessage;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.consumer.RecordDecoder;
import io.duckula.ops.delivery.LetterMasks;
import io.duckula.ops.wiring.JobSources;
import io.duckula.ops.wiring.StoredDefinition;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.InvalidInputException;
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
public final class LetterReplay {
    /**
     * What became of a letter.
     *
     * @param refusal why it stays; null if it was delivered and is gone
     */
    public record Outcome(DeadLetter letter, @Nullable String refusal) {}

    private final StoredDefinition job;
    private final Plugins plugins;
    private final Secrets secrets;
    private final LocalJob run;
    private final Map<Table, Table> tables = new HashMap<>();
    private @Nullable RecordDecoder decoder;

    /**
     * Prepares a replay.
     *
     * @throws InvalidInputException if there is no such job
     */
    public LetterReplay(
            SpecKey key, ZooKeeperSession session, SpecStore specs, Installation installation, Plugins plugins) {
        Jobs.requireExisting(specs, key);
        this.job = new StoredDefinition(key, session, specs, new JobSources(session, specs, installation), plugins);
        this.plugins = plugins;
        this.secrets = specs.secrets();
        this.run = new LocalJob(key.toString());
    }

    /** Replays the letters that are there now, oldest first. */
    public List<Outcome> run() {
        DeadLetters letters = job.letters(run.context());
        List<DeadLetters.Stored> stored = letters.list();
        if (stored.isEmpty()) {
            return List.of();
        }
        LetterSource source = new LetterSource(
                letters,
                stored,
                letter -> restore(letter).stream().map(this::outOfTurn).toList());
        Destination destination = job.rereading().outOfTurn(job.target(), "dead-letters --replay");
        run.run(source, context -> destination.open(context).parking(source), job.lookups());
        return source.outcomes();
    }

    /** Ends the replay soon; what is not acknowledged by then stays. Safe from any thread. */
    public void stop() {
        run.stop();
    }

    private List<Change> restore(DeadLetter letter) {
        ParkedChange change = letter.change();
        if (change != null) {
            Rule rule = job.delivery().rules().match(change.database(), change.table());
            if (rule == null) {
                throw new BadRowException(
                        JobCodes.DEAD_LETTER_KEPT,
                        "No rule of the job picks its table any more.",
                        "Add one, or discard the letter.");
            }
            Change asParked = restore(change, LetterMasks.ruleFor(change, rule));
            // A row that is read again has passed no filter, so it must come under the plain rule.
            return List.of(outOfTurn(asParked).needsLookup() ? restore(LetterMasks.forLookup(change), rule) : asParked);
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
        return decoder.decode(message.restore(secrets), letter.position());
    }

    private Change restore(ParkedChange change, Rule rule) {
        return change.restore(tables.computeIfAbsent(change.table(rule), table -> table));
    }

    /** A parked row is old by now. It goes to a keyed target as it is only if its version makes that safe. */
    private Change outOfTurn(Change change) {
        TargetKind target = job.delivery().targetKind(plugins);
        if (job.delivery().instance() != null) {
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
