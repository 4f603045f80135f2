package io.duckula.elasticsearch;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.serializer.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A batch that keeps its reports: {@link #DURABLE}, {@link #SUPERSEDED} or the failure. */
final class Reports implements Batch {
    static final String DURABLE = "durable";
    static final String SUPERSEDED = "superseded";

    private final List<Change> changes;
    private final List<CompletableFuture<Object>> reports;

    Reports(List<Change> changes) {
        this.changes = changes;
        this.reports = changes.stream()
                .map(change -> new CompletableFuture<Object>().orTimeout(2, TimeUnit.MINUTES))
                .toList();
    }

    List<Object> join() {
        return reports.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public int size() {
        return changes.size();
    }

    @Override
    public Change change(int index) {
        return changes.get(index);
    }

    @Override
    public List<Message> messages(int index) {
        return List.of();
    }

    @Override
    public void durable(int index) {
        reports.get(index).complete(DURABLE);
    }

    @Override
    public void superseded(int index) {
        reports.get(index).complete(SUPERSEDED);
    }

    @Override
    public void failed(int index, DuckulaException failure) {
        reports.get(index).complete(failure);
    }
}
