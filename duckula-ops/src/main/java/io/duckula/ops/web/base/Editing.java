package io.duckula.ops.web.base;

import io.duckula.common.spec.Kind;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.form.FormEditor;
import io.duckula.ops.web.editing.Notice;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.tapestry5.http.Link;
import org.apache.tapestry5.services.StreamPageContent;
import org.apache.tapestry5.util.TextStreamResponse;

/**
 * What the editing pages and their components share. Their forms are plain HTML, because their inputs depend on the
 * spec. An event answers with {@link #again} or {@link #go}; editing.js puts the answer in place, which keeps typed
 * passwords in the browser although no answer holds them.
 */
public abstract class Editing extends ConsolePart {
    private static final String BY_SCRIPT = "X-Duckula-Form";
    private static final String DESTINATION = "X-Duckula-Location";

    protected FormEditor editor() {
        return new FormEditor(engine());
    }

    /** All inputs; the values of a name that is repeated are the lines of one text. */
    protected Map<String, String> inputs() {
        Map<String, String> inputs = new HashMap<>();
        request().getParameterMap().forEach((name, values) -> inputs.put(name, String.join("\n", values)));
        return inputs;
    }

    /** One of the texts that each kind has, such as {@code plural}. */
    public String about(String sort, Kind kind) {
        return messages().get(sort + "." + kind.label());
    }

    /** Worst first. */
    protected static List<Notice> notices(List<Finding> findings) {
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .map(Notice::of)
                .toList();
    }

    /** For a button that only moves through a form, or rearranges it. */
    protected void leaveNoAuditEntry() {
        AuditLog.omit(request());
    }

    /** Answers an event with this page as it is now. */
    protected Object again() {
        return new StreamPageContent().withoutActivation();
    }

    /** The same for a request that was refused. */
    protected Object refused() {
        response().setStatus(400);
        return again();
    }

    /** The same, with the reason above the page. */
    protected Object refused(DuckulaException failure) {
        audit(failure.problem());
        tell(Notice.of(failure));
        return refused();
    }

    /** Makes a change, audits it and shows any notice; or refuses the request with the change's failure. */
    protected Object change(Runnable change, String auditDetail, String notice) {
        try {
            change.run();
            audit(auditDetail);
            if (!notice.isEmpty()) {
                tell(Notice.ok(notice));
            }
            return again();
        } catch (DuckulaException e) {
            return refused(e);
        }
    }

    /** Answers an event by leading to a page. A script would follow a redirect unseen, and use up the notices. */
    protected Object go(Link page) {
        if (request().getHeader(BY_SCRIPT) == null) {
            return page;
        }
        response().setHeader(DESTINATION, page.toURI());
        return new TextStreamResponse("text/plain", "");
    }
}
