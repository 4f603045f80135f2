package io.duckula.ops.web.components;

import io.duckula.ops.web.base.ConsolePart;
import org.apache.tapestry5.BindingConstants;
import org.apache.tapestry5.MarkupWriter;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.SupportsInformalParameters;
import org.jspecify.annotations.Nullable;

/**
 * A plain HTML form, with the CSRF token, that posts to an event of its container. The handler takes the fields as
 * {@code @RequestParameter}s. Unlike Tapestry's Form it needs no script.
 */
@SupportsInformalParameters
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class PostForm extends ConsolePart {
    @Parameter(required = true, defaultPrefix = BindingConstants.LITERAL)
    private String event;

    @Parameter
    private Object @Nullable [] context;

    void beginRender(MarkupWriter writer) {
        String action = resources()
                .getContainerResources()
                .createEventLink(event, context == null ? new Object[0] : context)
                .toURI();
        writer.element("form", "method", "post", "action", action);
        resources().renderInformalParameters(writer);
        Csrf.write(getCaller(), writer);
    }

    void afterRender(MarkupWriter writer) {
        writer.end();
    }
}
