package io.duckula.ops.web.pages;

import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.web.base.Editing;
import org.apache.tapestry5.annotations.Cached;
import org.apache.tapestry5.annotations.Property;
import org.apache.tapestry5.annotations.UnknownActivationContextCheck;

/** The audit log, newest first. */
@UnknownActivationContextCheck
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class Audit extends Editing {

    private static final int PAGE_ROWS = 50;

    @Property
    AuditLog.Entry entry;

    @Cached
    public AuditLog.Page getLog() {
        return services().audit().read(input("before").isEmpty() ? null : input("before"), PAGE_ROWS);
    }

    public boolean isRefusal() {
        return entry.status() >= 400;
    }

    public String getNewest() {
        return link("Audit").toURI();
    }
}
