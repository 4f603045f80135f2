package io.duckula.ops.web.components;

import io.duckula.engine.SpecChange;
import io.duckula.ops.web.base.Editing;
import java.util.List;
import java.util.Locale;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** What storing some specs changes, member by member. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class ChangeList extends Editing {

    @Parameter(required = true)
    @Property(write = false)
    List<SpecChange> of;

    @Property
    SpecChange change;

    @Property
    SpecChange.Difference difference;

    public String getEffect() {
        return messages().get("effect." + change.effect().name().toLowerCase(Locale.ROOT));
    }
}
