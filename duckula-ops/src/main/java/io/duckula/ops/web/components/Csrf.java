package io.duckula.ops.web.components;

import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.web.services.Visitor;
import org.apache.tapestry5.MarkupWriter;
import org.apache.tapestry5.ioc.annotations.Inject;

/** The hidden field without which a POST is refused. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class Csrf {
    @Inject
    private Visitor visitor;

    void beginRender(MarkupWriter writer) {
        writer.element("input", "type", "hidden", "name", Caller.CSRF_FIELD, "value", visitor.csrfToken());
        writer.end();
    }
}
