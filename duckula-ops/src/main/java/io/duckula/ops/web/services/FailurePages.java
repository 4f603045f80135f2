package io.duckula.ops.web.services;

import io.duckula.ops.console.guard.Refusal;
import io.duckula.plugin.DuckulaException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.tapestry5.http.services.Response;
import org.apache.tapestry5.services.ComponentSource;
import org.apache.tapestry5.services.ExceptionReporter;
import org.apache.tapestry5.services.RequestExceptionHandler;
import org.apache.tapestry5.services.ResponseRenderer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers a request that failed. Our own failures are shown with their cure. Any other may hold anything, so it goes
 * only to the log.
 */
record FailurePages(ComponentSource pages, ResponseRenderer renderer, Response response)
        implements RequestExceptionHandler {
    private static final Logger LOG = LoggerFactory.getLogger(FailurePages.class);
    private static final String PAGE = "Failure";

    @Override
    public void handleRequestException(Throwable thrown) throws IOException {
        if (response.isCommitted()) {
            LOG.debug("A response was cut short", thrown);
            return;
        }
        Throwable cause = thrown;
        while (!(cause instanceof DuckulaException || cause instanceof NotFoundException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof DuckulaException known) {
            response.setStatus(Refusal.of(known).status());
        } else if (cause instanceof NotFoundException) {
            response.setStatus(HttpServletResponse.SC_NOT_FOUND);
        } else {
            LOG.error("A page of the console failed: {}", thrown.toString(), thrown);
            response.setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        }
        ((ExceptionReporter) pages.getPage(PAGE)).reportException(cause);
        renderer.renderPageMarkupResponse(PAGE);
    }
}
