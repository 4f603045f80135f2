package io.duckula.ops.web.services;

import io.duckula.ops.console.ConsoleServices;
import java.io.IOException;
import java.util.Set;
import org.apache.tapestry5.services.ComponentEventRequestParameters;
import org.apache.tapestry5.services.ComponentRequestFilter;
import org.apache.tapestry5.services.ComponentRequestHandler;
import org.apache.tapestry5.services.PageRenderRequestParameters;

/** While ZooKeeper is down, refuses at once what would otherwise wait for it. */
record ZooKeeperGuard(ConsoleServices services) implements ComponentRequestFilter {
    private static final Set<String> SERVED_FROM_MEMORY = Set.of("Index", "Login");

    @Override
    public void handleComponentEvent(ComponentEventRequestParameters parameters, ComponentRequestHandler next)
            throws IOException {
        services.requireZooKeeper();
        next.handleComponentEvent(parameters);
    }

    @Override
    public void handlePageRender(PageRenderRequestParameters parameters, ComponentRequestHandler next)
            throws IOException {
        if (!SERVED_FROM_MEMORY.contains(parameters.getLogicalPageName())) {
            services.requireZooKeeper();
        }
        next.handlePageRender(parameters);
    }
}
