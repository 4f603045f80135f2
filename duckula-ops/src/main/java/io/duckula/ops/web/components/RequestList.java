package io.duckula.ops.web.components;

import io.duckula.common.request.RequestStatus;
import io.duckula.ops.web.base.ConsolePart;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** Shows a job's loads, repairs and comparisons. The page handles the event {@code cancel}. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class RequestList extends ConsolePart {
    @Parameter(required = true)
    @Property(write = false)
    List<RequestStatus> of;

    @Property
    RequestStatus item;

    @Property
    String line;

    public String getTone() {
        return getShow().tone(item.endedAt() == null && !item.state().equals("waiting") ? "running" : item.state());
    }

    public String getRows() {
        Long estimate = item.estimatedRows();
        String rows = getShow().number(item.rows());
        return estimate == null
                ? rows
                : messages().format("rows-of", rows, getShow().number(estimate));
    }

    /** The rate and the time left, as far as they are known. */
    public String getPace() {
        return Stream.concat(
                        Stream.ofNullable(item.rowsPerSecond())
                                .map(rate ->
                                        messages().format("a-second", getShow().number(rate))),
                        Stream.ofNullable(item.timeLeft())
                                .map(left -> messages().format("left", left)))
                .collect(Collectors.joining(" · "));
    }
}
