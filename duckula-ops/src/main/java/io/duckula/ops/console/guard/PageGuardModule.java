package io.duckula.ops.console.guard;

import io.duckula.ops.console.auth.Caller;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import org.apache.tapestry5.commons.OrderedConfiguration;
import org.apache.tapestry5.http.services.RequestGlobals;
import org.apache.tapestry5.ioc.annotations.Contribute;
import org.apache.tapestry5.services.ComponentEventRequestParameters;
import org.apache.tapestry5.services.ComponentRequestFilter;
import org.apache.tapestry5.services.ComponentRequestHandler;
import org.apache.tapestry5.services.PageRenderRequestParameters;

/** The part of the {@link Guard} that must sit inside Tapestry, which alone knows which page or event a path means. */
public final class PageGuardModule {
    private static final Set<String> ABOUT_ACCOUNTS = Set.of("users", "audit");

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
            Caller caller = Caller.find(globals.getHTTPServletRequest());
            String name = page.getLogicalPageName().toLowerCase(Locale.ROOT);
            if (caller == null && !name.equals("login")) {
                refuse(new Refusal(401, "You are not logged in.", "Log in first."));
            } else if (caller != null && !caller.isOperator() && ABOUT_ACCOUNTS.contains(name)) {
                refuse(Guard.forOperatorsOnly());
            } else {
                next.handlePageRender(page);
            }
        }

        private void refuse(Refusal refusal) throws IOException {
            refusal.send(globals.getHTTPServletRequest(), globals.getHTTPServletResponse());
        }
    }
}
