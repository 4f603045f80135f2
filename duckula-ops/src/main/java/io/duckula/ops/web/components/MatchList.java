package io.duckula.ops.web.components;

import io.duckula.common.source.catalog.TableName;
import io.duckula.ops.catalog.TableMatches;
import io.duckula.ops.web.base.Editing;
import java.util.List;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** The tables that each rule or pattern picks. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class MatchList extends Editing {

    @Parameter(required = true)
    @Property(write = false)
    List<TableMatches> of;

    @Property
    TableMatches match;

    @Property
    TableName table;

    public String getMore() {
        return messages().format("more", match.notShown());
    }
}
