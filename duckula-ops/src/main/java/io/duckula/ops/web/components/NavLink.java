package io.duckula.ops.web.components;

import io.duckula.ops.web.base.ConsolePart;
import org.apache.tapestry5.BindingConstants;
import org.apache.tapestry5.MarkupWriter;
import org.apache.tapestry5.annotations.Parameter;

/** A link of the menu, which is marked while its page is shown. A kind's list also stands for its forms and jobs. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class NavLink extends ConsolePart {
    @Parameter(required = true, defaultPrefix = BindingConstants.LITERAL)
    private String to;

    void beginRender(MarkupWriter writer) {
        String shown = request()
                .getRequestURI()
                .substring(request().getContextPath().length())
                .replaceFirst("^/(?:edit|job)[^/]*/([a-z]+).*", "/specs/$1")
                .replaceFirst("^/binlogs.*", "/specs/instance");
        boolean current = shown.equals(to) || shown.startsWith(to + "/");
        writer.element("a", "href", request().getContextPath() + to, "aria-current", current ? "page" : null);
    }

    void afterRender(MarkupWriter writer) {
        writer.end();
    }
}
