package io.duckula.ops.web.components;

import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.web.base.ConsolePart;
import java.util.List;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** Background runs, each with its state and what it has to tell. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class RunList extends ConsolePart {
    @Parameter(required = true)
    @Property(write = false)
    List<BackgroundRun> of;

    @Property
    BackgroundRun run;

    @Property
    String line;
}
