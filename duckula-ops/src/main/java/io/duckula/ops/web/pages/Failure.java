package io.duckula.ops.web.pages;

import io.duckula.ops.web.base.ConsolePart;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.plugin.DuckulaException;
import org.apache.tapestry5.services.ExceptionReporter;
import org.jspecify.annotations.Nullable;

/** Stands in for a page that failed or does not exist. */
public class Failure extends ConsolePart implements ExceptionReporter {
    private @Nullable Throwable cause;

    @Override
    public void reportException(Throwable reported) {
        cause = reported;
    }

    public String getTitle() {
        return messages().get(isNotFound() ? "not-found" : "failed");
    }

    public boolean isNotFound() {
        return cause == null || cause instanceof NotFoundException;
    }

    public String getProblem() {
        return cause instanceof DuckulaException known
                ? known.code().label(known.problem())
                : messages().get("unexpected");
    }

    public String getCure() {
        return cause instanceof DuckulaException known
                ? known.cure()
                : messages().get("unexpected-cure");
    }

    public boolean isAwaitingZooKeeper() {
        return request().getMethod().equals("GET") && !services().session().isConnected();
    }
}
