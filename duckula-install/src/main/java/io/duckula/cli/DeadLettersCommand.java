package io.duckula.cli;

import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.request.RequestResult;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.Engine;
import io.duckula.engine.JobRequests;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "dead-letters", description = "Lists the rows that a job has parked, sends them again, or drops them.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DeadLettersCommand extends EngineCommand {
    @Mixin
    private JobArguments job;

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
        SpecKey key = job.key();
        PrintWriter out = out();
        Engine engine = engine();
        List<DeadLetters.Stored> stored = engine.deadLetters(key).list();
        if (stored.isEmpty()) {
            out.println(key + " has no dead letters.");
        } else if (action.replay) {
            JobRequests requests = engine.requests(key);
            RequestResult result = follow(key, requests::replayDeadLetters);
            result.lines().forEach(line -> out.println(StatusTable.oneLine(line)));
            result.orThrow();
        } else if (action.discard) {
            engine.requests(key)
                    .discardDeadLetters(Long.MAX_VALUE)
                    .forEach(gone -> out.println("discarded " + name(gone.letter())));
        } else {
            stored.forEach(each -> out.println(
                    name(each.letter()) + ", parked " + each.letter().parkedAt() + ": "
                            + StatusTable.oneLine(each.letter().describeReason())));
        }
    }

    private static String name(DeadLetter letter) {
        return StatusTable.oneLine(letter.name());
    }
}
