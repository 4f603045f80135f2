package io.duckula.cli;

import io.duckula.common.request.RequestStatus;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.JobRequests;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "requests", description = "Lists a job's loads, repairs and comparisons, or cancels one.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RequestsCommand extends EngineCommand {
    @Mixin
    private JobArguments job;

    @Option(names = "--cancel", paramLabel = "REQUEST", description = "End the request with this id.")
    private @Nullable String cancelled;

    @Override
    void run() {
        SpecKey key = job.key();
        JobRequests requests = engine().requests(key);
        if (cancelled != null) {
            out().println(StatusTable.describe(requests.cancel(cancelled)));
            return;
        }
        List<RequestStatus> all = requests.list();
        if (all.isEmpty()) {
            out().println(key + " has no requests.");
        }
        for (RequestStatus request : all) {
            out().println(StatusTable.describe(request));
            request.lines().forEach(line -> out().println("  " + StatusTable.oneLine(line)));
        }
    }
}
