package io.duckula.ops.web.components;

import io.duckula.ops.web.base.ConsolePart;
import org.apache.tapestry5.BindingConstants;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** A button that posts an event to its container. Its body is its label. Viewers do not see it. */
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // Tapestry sets the fields, and the template reads them.
public class PostButton extends ConsolePart {
    @Parameter(required = true, defaultPrefix = BindingConstants.LITERAL)
    private String event;

    @Parameter
    private Object @Nullable [] context;

    /** Classes of the stylesheet, such as {@code primary} or {@code danger small}. */
    @Parameter(defaultPrefix = BindingConstants.LITERAL)
    @Property(write = false)
    private @Nullable String look;

    /** A question to ask first. */
    @Parameter(defaultPrefix = BindingConstants.LITERAL)
    @Property(write = false)
    private @Nullable String confirm;

    boolean setupRender() {
        return isOperator();
    }

    public String getAction() {
        return resources()
                .getContainerResources()
                .createEventLink(event, context == null ? new Object[0] : context)
                .toURI();
    }
}
