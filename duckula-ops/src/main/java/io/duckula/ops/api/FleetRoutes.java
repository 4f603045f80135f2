package io.duckula.ops.api;

import io.duckula.common.job.JobHistory;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.api.ApiRoute.Body;
import io.duckula.ops.api.RouteBuilder.Group;
import io.duckula.ops.monitor.JobReport;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.JobPlan;
import io.duckula.scheduler.ServerStatus;

/** Starting and stopping jobs, and the servers that run them. */
final class FleetRoutes {
    private static final int DEFAULT_LOG_LINES = 200;

    private FleetRoutes() {}

    static void declareOverview(Group api) {
        api.get("/jobs", "Gives the status of every job, as `duckula status --json` does.")
                .givesList(JobReport.class)
                .by(call -> JobReport.all(
                        call.engine(), call.fleet(), call.services().board().retention()));
        api.get("/fleet", "Gives every server's health and jobs, as the scheduler last saw them.")
                .givesList(ServerStatus.class)
                .by(call -> call.fleet().servers());
    }

    static void declareJob(Group job, Kind kind) {
        job.get("/status", "Gives the job's status.").gives(JobReport.class).by(call -> {
            SpecKey key = call.existing(kind);
            return JobReport.of(
                    call.engine().job(key).status(),
                    call.fleet().plan(key),
                    call.services().board().retention().get(key));
        });
        job.get("/plan", "Tells whether the job should run, where, and when next.")
                .gives(JobPlan.class)
                .by(call -> call.fleet().plan(call.existing(kind)));
        job.post("/start", "Has the scheduler run the job.")
                .status(202)
                .does(call -> call.fleet().start(call.existing(kind)));
        job.post("/stop", "Has the job stop cleanly.")
                .status(202)
                .does(call -> call.fleet().stop(call.existing(kind)));
        job.post("/restart", "Has the job stop cleanly, and the scheduler launch a new process.")
                .status(202)
                .does(call -> call.fleet().restart(call.existing(kind)));
        job.get("/history", "Gives the job's starts, deaths, errors, loads and repairs, newest first.")
                .gives(JobHistory.class)
                .by(call -> call.engine().events(call.existing(kind)));
        job.get("/log", "Gives the end of the job's log.")
                .parameter("lines", "How many; by default " + DEFAULT_LOG_LINES + ".")
                .gives(Body.TEXT)
                .by(call -> call.fleet()
                        .log(call.existing(kind), call.number("lines", DEFAULT_LOG_LINES, Fleet.MAX_LOG_LINES)));
    }

    static void declareServer(Group server) {
        server.post("/drain", "Moves the server's jobs away, and gives it no more.")
                .status(202)
                .does(call -> call.fleet().drain(call.server().id(), true));
        server.post("/undrain", "Lets the server have jobs again.")
                .does(call -> call.fleet().drain(call.server().id(), false));
    }
}
