package io.duckula.ops.console.guard;

import io.duckula.ops.console.auth.Caller;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.tapestry5.commons.OrderedConfiguration;
import org.apache.tapestry5.http.services.RequestGlobals;
import org.apache.tapestry5.ioc.annotations.Contribute;
import org.apache.tapestry5.services.ComponentEventRequestParameters;
import org.apache.tapestry5.services.ComponentRequestFilter;
import org.apache.tapestry5.services.ComponentRequestHandler;
import org.apache.tapestry5.services.PageRenderRequestParameters;

/** The part of the {@link Guard} that must sit inside Tapestry, which alone knows which page or event a path means. */
public final class PageGuardModule {
    private PageGuardModule() {}

    @Contribute(ComponentRequestHandler.class)
    public static void guardPages(OrderedConfiguration<ComponentRequestFilter> filters, RequestGlobals globals) {
        filters.add("PageGuard", new PageGuard(globals), "before:*");
    }

    private record PageGuard(RequestGlobals globals) implements ComponentRequestFilter {
        @Override
        public void handleComponentEvent(ComponentEventRequestParameters event, ComponentRequestHandler next)
                throws IOException {
            HttpServletRequest request = globals.getHTTPServletRequest();
            if (request.getMethod().equals("POST") && Caller.find(request) != null) {
                next.handleComponentEvent(event);
            } else {
                globals.getHTTPServletResponse().setHeader("Allow", "POST");
                refuse(new Refusal(405, "A link cannot change anything.", "Use the button on the page."));
            }
        }

        @Override
        public void handlePageRender(PageRenderRequestParameters page, ComponentRequestHandler next)
                throws IOException {
            if (Caller.find(globals.getHTTPServletRequest()) != null
                    || page.getLogicalPageName().equalsIgnoreCase("Login")) {
                next.handlePageRender(page);
            } else {
                refuse(new Refusal(401, "You are not logged in.", "Log in first."));
            }
        }

        private void refuse(Refusal refusal) throws IOException {
            refusal.send(globals.getHTTPServletRequest(), globals.getHTTPServletResponse());
        }
    }
}
