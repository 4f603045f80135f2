package io.duckula.ops.web.components;

import io.duckula.ops.web.base.ConsolePart;
import io.duckula.ops.web.editing.Notice;
import java.util.List;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** Flash messages, or the results of a check, each with its cure. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class NoticeList extends ConsolePart {

    @Parameter(required = true)
    @Property(write = false)
    List<Notice> of;

    @Property
    Notice notice;

    public String getLevel() {
        return messages().get("level." + notice.level());
    }
}
