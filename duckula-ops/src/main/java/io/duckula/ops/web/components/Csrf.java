package io.duckula.ops.web.components;

import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.web.base.ConsolePart;
import org.apache.tapestry5.MarkupWriter;

/** The hidden field without which a POST is refused. */
public class Csrf extends ConsolePart {

    void beginRender(MarkupWriter writer) {
        write(getCaller(), writer);
    }

    static void write(Caller caller, MarkupWriter writer) {
        writer.element("input", "type", "hidden", "name", Caller.CSRF_FIELD, "value", caller.csrfToken());
        writer.end();
    }
}
