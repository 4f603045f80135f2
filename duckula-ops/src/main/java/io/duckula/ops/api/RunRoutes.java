package io.duckula.ops.api;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.api.RouteBuilder.Group;
import io.duckula.ops.console.guard.Refusal;
import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.monitor.BackgroundRuns;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The operations that outlast a request. Each is answered with a run, which the caller then follows. */
final class RunRoutes {
    private RunRoutes() {}

    /** By default all of the job's tables, and every row. */
    record ResyncScope(
            @Nullable List<String> tables, @Nullable String where) {}

    static void declareOverview(Group api) {
        api.get("/runs", "Lists this console's latest runs, newest first.")
                .givesList(BackgroundRun.class)
                .by(call -> call.services().runs().all());
        begins(api, "/rotate-key", "Replaces the secret key, as `duckula rotate-key` does.")
                .by(call -> begin(call, BackgroundRuns::rotateKey));
        api.get("/runs/{run}", "Gives one run.").gives(BackgroundRun.class).by(call -> {
            BackgroundRun run = call.services().runs().find(call.part("run"));
            if (run == null) {
                throw new Refusal(
                        404,
                        "This console knows no such run.",
                        "Ask the replica that began it. A restart forgets all runs.");
            }
            return run;
        });
    }

    static void declare(Group spec, Kind kind) {
        if (kind.isJob()) {
            begins(spec, "/dead-letters/replay", "Sends the parked rows again.")
                    .by(call -> begin(call, kind, BackgroundRuns::replay));
        }
        if (kind == Kind.DUMP || kind == Kind.TASK) {
            begins(spec, "/verify", "Compares the target with the source, row by row.")
                    .by(call -> begin(call, kind, (runs, job) -> runs.verify(job, false)));
            begins(spec, "/repair", "Compares the target with the source, and repairs it.")
                    .by(call -> begin(call, kind, (runs, job) -> runs.verify(job, true)));
        }
        switch (kind) {
            case INDEX ->
                begins(spec, "/reindex", "Rebuilds the index behind its alias.")
                        .by(call -> begin(call, kind, (runs, index) -> runs.reindex(index.id())));
            case TASK, CONSUMER ->
                begins(spec, "/resync", "Writes all rows again, and removes what the source lacks.")
                        .takes(ResyncScope.class)
                        .by(call -> {
                            ResyncScope scope = call.json(ResyncScope.class);
                            List<String> tables = Objects.requireNonNullElse(scope.tables(), List.of());
                            return begin(
                                    call,
                                    kind,
                                    (runs, job) ->
                                            runs.resync(job, tables, Objects.requireNonNullElse(scope.where(), "")));
                        });
            case SERVER ->
                begins(spec, "/initialise", "Installs or upgrades duckula there.")
                        .by(call -> begin(call, kind, (runs, server) -> runs.initialise(server.id())));
            default -> {}
        }
    }

    static RouteBuilder begins(Group spec, String path, String summary) {
        return spec.post(path, summary).status(202).gives(BackgroundRun.class);
    }

    static BackgroundRun begin(Call call, Kind kind, BiFunction<BackgroundRuns, SpecKey, BackgroundRun> operation) {
        SpecKey subject = kind == Kind.SERVER ? call.server() : call.existing(kind);
        return begin(call, runs -> operation.apply(runs, subject));
    }

    private static BackgroundRun begin(Call call, Function<BackgroundRuns, BackgroundRun> operation) {
        BackgroundRun run = operation.apply(call.services().runs());
        call.response().setHeader("Location", call.contextPath() + ApiRoute.V1 + "/runs/" + run.id());
        return run;
    }
}
