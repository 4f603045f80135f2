package io.duckula.demo;

import io.duckula.ops.Run;
import io.duckula.plugin.DuckulaException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Jobs that run on threads of this process. Closing stops them, and throws the failure of one that has failed. */
final class BackgroundJobs implements AutoCloseable {
    private final List<Run> jobs;
    private final List<CompletableFuture<Void>> running;

    BackgroundJobs(List<Run> jobs) {
        this.jobs = jobs;
        this.running = jobs.stream()
                .map(job -> CompletableFuture.runAsync(job::run, work -> new Thread(work, "demo job").start()))
                .toList();
    }

    boolean allRun() {
        return running.stream().noneMatch(CompletableFuture::isDone);
    }

    @Override
    public void close() {
        jobs.forEach(Run::stop);
        try {
            CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof DuckulaException explained ? explained : e;
        }
    }
}
