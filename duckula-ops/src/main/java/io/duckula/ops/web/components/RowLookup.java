package io.duckula.ops.web.components;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.engine.RowInspection;
import io.duckula.ops.web.base.ConsolePart;
import io.duckula.ops.web.editing.Notice;
import io.duckula.plugin.DuckulaException;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Locale;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** Asks for a table and a key, and shows that row of a job. Only for operators, since it shows values. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class RowLookup extends ConsolePart {
    @Parameter(required = true)
    @Property(write = false)
    SpecKey job;

    @Property(write = false)
    RowInspection.@Nullable InspectedRow row;

    @Property(write = false)
    List<Notice> faults;

    @Property
    RowInspection.RowField field;

    @Property
    String reason;

    /** The refresh of the page's other parts must not read the row again. */
    void setupRender() {
        String table = UserInput.trim(input("table"));
        if (isOperator() && !table.isEmpty() && request().getHeader("X-Refresh") == null) {
            try {
                row = engine().inspect(job)
                        .run(table, input("key").lines().map(UserInput::trim).toList());
                services()
                        .audit()
                        .record(
                                getCaller().toString(),
                                request().getRemoteAddr(),
                                "row",
                                "looked at a row of " + table + " in " + job,
                                HttpServletResponse.SC_OK);
            } catch (DuckulaException e) {
                faults = List.of(Notice.of(e));
            }
        }
    }

    public String verdict(String side, Object found) {
        return word(side, found.toString().toLowerCase(Locale.ROOT));
    }

    public String getTone() {
        return switch (requireNonNull(row).target()) {
            case EQUAL, ABSENT -> "ok";
            case UNKNOWN -> "";
            case DIFFERENT, MISSING, ORPHAN -> "bad";
        };
    }
}
