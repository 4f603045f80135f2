package io.duckula.cli;

import io.duckula.common.JobCodes;
import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.StopSignals;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.DeadLetterReplay;
import io.duckula.engine.Engine;
import io.duckula.plugin.FatalException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dead-letters", description = "Lists the rows that a job has parked, sends them again, or drops them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DeadLettersCommand extends EngineCommand {
    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of job, such as task.")
    private String kindName;

    @Parameters(index = "1", paramLabel = "ID", description = "The job's id.")
    private String id;

    @ArgGroup
    private Action action = new Action();

    private static final class Action {
        @Option(names = "--replay", description = "Send them again. Those that the target takes are removed.")
        private boolean replay;

        @Option(names = "--discard", description = "Remove them without sending them.")
        private boolean discard;
    }

    @Override
    void run() {
        SpecKey key = new SpecKey(Kind.parse(kindName), id);
        PrintWriter out = out();
        Engine engine = engine();
        DeadLetters letters = engine.deadLetters(key);
        List<DeadLetters.Stored> stored = letters.list();
        if (stored.isEmpty()) {
            out.println(key + " has no dead letters.");
        } else if (action.replay) {
            replay(key, engine, out);
        } else if (action.discard) {
            stored.stream().filter(letters::remove).forEach(each -> out.println("discarded " + name(each.letter())));
        } else {
            stored.forEach(each -> out.println(
                    name(each.letter()) + ", parked " + each.letter().parkedAt() + ": "
                            + StatusTable.oneLine(each.letter().describeReason())));
        }
    }

    private static void replay(SpecKey key, Engine engine, PrintWriter out) {
        DeadLetterReplay replay = engine.replayDeadLetters(key);
        List<DeadLetterReplay.Outcome> outcomes;
        try (StopSignals unused = StopSignals.handle(replay::stop)) {
            outcomes = replay.run();
        }
        long kept = 0;
        for (DeadLetterReplay.Outcome outcome : outcomes) {
            String refusal = outcome.refusal();
            kept += refusal == null ? 0 : 1;
            out.println(
                    refusal == null
                            ? "replayed " + name(outcome.letter())
                            : "kept " + name(outcome.letter()) + ": " + StatusTable.oneLine(refusal));
        }
        if (kept > 0) {
            throw new FatalException(
                    JobCodes.DEAD_LETTER_KEPT,
                    kept + " of " + outcomes.size() + " dead letters of " + key
                            + " could not be delivered, and are kept.",
                    "Cure what refuses them and replay again, or drop them with --discard.");
        }
    }

    private static String name(DeadLetter letter) {
        return StatusTable.oneLine((letter.table().isEmpty() ? "record" : letter.table())
                + (letter.key().isEmpty() ? "" : " (" + letter.key() + ")")
                + (letter.position().isEmpty() ? "" : " at " + letter.position()));
    }
}
