package io.duckula.ops.web.pages;

import io.duckula.ops.web.services.NotFoundException;
import org.apache.tapestry5.EventContext;

/** The first page. Tapestry also sends every address here that it does not know. */
public class Index {
    void onActivate(EventContext context) {
        if (context.getCount() > 0) {
            throw new NotFoundException();
        }
    }
}
