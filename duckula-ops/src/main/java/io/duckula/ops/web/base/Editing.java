package io.duckula.ops.web.base;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.form.FormEditor;
import io.duckula.ops.web.editing.Notice;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.tapestry5.ComponentResources;
import org.apache.tapestry5.commons.Messages;
import org.apache.tapestry5.http.Link;
import org.apache.tapestry5.http.services.RequestGlobals;
import org.apache.tapestry5.ioc.annotations.Inject;
import org.apache.tapestry5.services.PageRenderLinkSource;
import org.apache.tapestry5.services.StreamPageContent;
import org.apache.tapestry5.services.URLEncoder;
import org.apache.tapestry5.util.TextStreamResponse;
import org.jspecify.annotations.Nullable;

/**
 * What the editing pages and their components share. Their forms are plain HTML, because their inputs depend on the
 * spec. An event answers with {@link #again} or {@link #go}; editing.js puts the answer in place, which keeps typed
 * passwords in the browser although no answer holds them.
 */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public abstract class Editing {

    private static final String NEWS = Editing.class.getName() + ".news";
    private static final String BY_SCRIPT = "X-Duckula-Form";
    private static final String DESTINATION = "X-Duckula-Location";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    @Inject
    private RequestGlobals globals;

    @Inject
    private ComponentResources resources;

    @Inject
    private PageRenderLinkSource links;

    @Inject
    private URLEncoder encoder;

    protected HttpServletRequest request() {
        return globals.getHTTPServletRequest();
    }

    /** Fails at once while ZooKeeper is down. */
    protected ConsoleServices services() {
        ConsoleServices services = ConsoleServices.of(request().getServletContext());
        services.requireZooKeeper();
        return services;
    }

    protected FormEditor editor() {
        return new FormEditor(
                services().specs(), services().plugins(), services().installation());
    }

    protected Messages messages() {
        return resources.getMessages();
    }

    public Caller getCaller() {
        return Caller.of(request());
    }

    public boolean isOperator() {
        return getCaller().isOperator();
    }

    /** Empty if it is absent. */
    public String input(String name) {
        return Objects.toString(request().getParameter(name), "");
    }

    /** All inputs; the values of a name that is repeated are the lines of one text. */
    protected Map<String, String> inputs() {
        Map<String, String> inputs = new HashMap<>();
        request().getParameterMap().forEach((name, values) -> inputs.put(name, String.join("\n", values)));
        return inputs;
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
        return request().getContextPath() + "/job/" + key.kind().label() + "/" + encoder.encode(key.id());
    }

    /** One of the texts that each kind has, such as {@code plural}. */
    public String about(String sort, Kind kind) {
        return messages().get(sort + "." + kind.label());
    }

    public String time(Instant time) {
        return TIME.format(time);
    }

    /** The value of an attribute such as {@code checked}, which null leaves out. */
    public @Nullable String flag(boolean set) {
        return set ? "true" : null;
    }

    /** Worst first. */
    protected static List<Notice> notices(List<Finding> findings) {
        return findings.stream()
                .sorted(Comparator.comparing(Finding::severity).reversed())
                .map(Notice::of)
                .toList();
    }

    /** Says in the audit log what this request did. */
    protected void audit(String detail) {
        AuditLog.describe(request(), detail);
    }

    /** Shows the notice on the next editing page that is rendered. */
    protected void tell(Notice notice) {
        List<Notice> news = new ArrayList<>(takeNews());
        news.add(notice);
        request().getSession().setAttribute(NEWS, news.toArray(Notice[]::new));
    }

    public List<Notice> takeNews() {
        HttpSession session = request().getSession();
        Object news = session.getAttribute(NEWS);
        session.removeAttribute(NEWS);
        return news instanceof Notice[] notices ? List.of(notices) : List.of();
    }

    /** Answers an event with this page as it is now. */
    protected Object again() {
        return new StreamPageContent().withoutActivation();
    }

    /** The same for a request that was refused. */
    protected Object refused() {
        globals.getHTTPServletResponse().setStatus(400);
        return again();
    }

    /** The same, with the reason above the page. */
    protected Object refused(DuckulaException failure) {
        audit(failure.problem());
        tell(Notice.of(failure));
        return refused();
    }

    /** Answers an event by leading to a page. A script would follow a redirect unseen, and use up the news. */
    protected Object go(Link page) {
        if (request().getHeader(BY_SCRIPT) == null) {
            return page;
        }
        globals.getHTTPServletResponse().setHeader(DESTINATION, page.toURI());
        return new TextStreamResponse("text/plain", "");
    }
}
