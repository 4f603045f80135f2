package io.duckula.ops.web.components;

import io.duckula.engine.IndexMapping;
import io.duckula.ops.web.base.Editing;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** The fields that an index gets. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class MappingTable extends Editing {

    @Parameter(required = true)
    @Property(write = false)
    IndexMapping of;

    @Property
    IndexMapping.Field field;
}
