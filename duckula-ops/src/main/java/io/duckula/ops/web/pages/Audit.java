package io.duckula.ops.web.pages;

import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.web.base.Editing;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Cached;
import org.apache.tapestry5.annotations.Property;

/** The audit log, newest first. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class Audit extends Editing {

    private static final int PAGE_ROWS = 50;

    @Property
    AuditLog.Entry entry;

    void onActivate(EventContext context) {
        requireEmpty(context);
    }

    @Cached
    public AuditLog.Page getLog() {
        return services().audit().read(input("before").isEmpty() ? null : input("before"), PAGE_ROWS);
    }

    public boolean isRefusal() {
        return entry.status() >= 400;
    }

    public String getOutcome() {
        return messages().get(entry.status() >= 500 ? "failed" : "refused");
    }

    public String getNewest() {
        return link("Audit").toURI();
    }

    /** The detail of a refusal says why, but not what was tried. */
    public boolean isActionShown() {
        return isRefusal() || entry.detail().isEmpty();
    }
}
