package io.duckula.ops.web.base;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.Engine;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.monitor.JobSummary;
import io.duckula.ops.monitor.Trouble;
import io.duckula.ops.web.editing.FlashMessages;
import io.duckula.ops.web.editing.Notice;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.ops.web.services.Show;
import io.duckula.plugin.DuckulaException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.tapestry5.ComponentResources;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.commons.Messages;
import org.apache.tapestry5.http.Link;
import org.apache.tapestry5.http.services.RequestGlobals;
import org.apache.tapestry5.ioc.annotations.Inject;
import org.apache.tapestry5.services.PageRenderLinkSource;
import org.jspecify.annotations.Nullable;

/** What all pages, and most components, share. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public abstract class ConsolePart {
    private static final Show SHOW = new Show();

    @Inject
    private RequestGlobals globals;

    @Inject
    private ComponentResources resources;

    @Inject
    private PageRenderLinkSource links;

    protected HttpServletRequest request() {
        return globals.getHTTPServletRequest();
    }

    protected HttpServletResponse response() {
        return globals.getHTTPServletResponse();
    }

    protected ConsoleServices services() {
        return ConsoleServices.of(request().getServletContext());
    }

    protected Engine engine() {
        return services().engine();
    }

    protected ComponentResources resources() {
        return resources;
    }

    protected Messages messages() {
        return resources.getMessages();
    }

    public Show getShow() {
        return SHOW;
    }

    /** False on the login page, and perhaps on an error page. */
    public boolean isLoggedIn() {
        return Caller.find(request()) != null;
    }

    public Caller getCaller() {
        return Caller.of(request());
    }

    /** It decides what is shown. What is allowed is the guard's to decide. */
    public boolean isOperator() {
        return isLoggedIn() && getCaller().isOperator();
    }

    /** Empty if it is absent. */
    public String input(String name) {
        return Objects.toString(request().getParameter(name), "");
    }

    /** For a page whose address has no further parts. */
    protected static void requireEmpty(EventContext context) {
        if (context.getCount() > 0) {
            throw new NotFoundException();
        }
    }

    /** The address of one of the page's events. */
    public String event(String name) {
        return resources.getPage().getComponentResources().createEventLink(name).toURI();
    }

    protected Link link(String page, Object... context) {
        return links.createPageRenderLinkWithContext(page, context);
    }

    public String listLink(Kind kind) {
        return link("Specs", kind.label()).toURI();
    }

    public String createLink(Kind kind) {
        return link("Edit", kind.label()).toURI();
    }

    public String editLink(SpecKey key) {
        return link("Edit", key.kind().label(), key.id()).toURI();
    }

    public String jobLink(SpecKey key) {
        return link("Job", key.kind().label(), key.id()).getBasePath();
    }

    public boolean hasLogFiles(String instance) {
        return engine().hasLogFiles(instance);
    }

    public String binlogsLink(String instance) {
        return link("Binlogs", instance).toURI();
    }

    /** One of a family of messages, such as that for a state. */
    public String word(String family, String name) {
        return messages().get(family + "-" + name);
    }

    /** The value of an attribute such as {@code checked}, which null leaves out. */
    public @Nullable String flag(boolean set) {
        return set ? "true" : null;
    }

    /** Says in the audit log what this request did. */
    protected void audit(String detail) {
        AuditLog.describe(request(), detail);
    }

    /** Shows the notice on the next page that is rendered. */
    protected void tell(Notice notice) {
        FlashMessages.add(request(), notice);
    }

    /** Makes a change, and tells any text that it returns, or else its problem and cure. */
    protected void attempt(String subject, Supplier<String> change) {
        audit(subject);
        try {
            Optional.of(change.get())
                    .filter(text -> !text.isEmpty())
                    .map(Notice::ok)
                    .ifPresent(this::tell);
        } catch (DuckulaException failure) {
            tellFailure(subject, failure);
        }
    }

    /** For an event that is answered with a redirect even so. */
    protected void tellFailure(String subject, DuckulaException failure) {
        AuditLog.fail(request(), subject + ": " + failure.problem());
        tell(Notice.of(failure));
    }

    /** What is wrong with a job. The console's own sentences are in the user's language. */
    public String describe(JobSummary job, Trouble trouble) {
        if (trouble == Trouble.LAG) {
            return messages().format("behind", SHOW.lag(job));
        }
        return trouble == Trouble.DRIFT && job.status().warnings().isEmpty()
                ? messages().format("parked", job.deadLetters())
                : job.troubles().getOrDefault(trouble, "");
    }
}
