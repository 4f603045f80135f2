package io.duckula.ops.web.pages;

import io.duckula.common.plugin.InstalledPlugin;
import io.duckula.common.plugin.PluginName;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import io.duckula.ops.web.editing.SpecRow;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.ServerStatus;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Cached;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** The specs of one kind, with a search. Servers also show their state, and plugins what is installed. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class Specs extends Editing {

    private static final int PAGE_ROWS = 50;

    @Property(write = false)
    Kind kind;

    @Property
    SpecRow row;

    @Property
    ServerStatus server;

    @Property
    SpecKey job;

    @Property
    InstalledPlugin plugin;

    void onActivate(EventContext context) {
        if (context.getCount() > 1) {
            throw new NotFoundException();
        }
        try {
            kind = context.getCount() == 0 ? Kind.TASK : Kind.parse(String.valueOf(context.get(String.class, 0)));
        } catch (InvalidInputException e) {
            throw new NotFoundException();
        }
    }

    @Nullable
    String onPassivate() {
        return kind == null ? null : kind.label();
    }

    public boolean of(String label) {
        return kind.label().equals(label);
    }

    /** Whether the guided flow would make the first spec of this kind. */
    public boolean isGuided() {
        return isOperator()
                && List.of(Kind.INSTANCE, Kind.MIDDLEWARE, Kind.INDEX, Kind.TASK, Kind.DUMP)
                        .contains(kind);
    }

    public String getQuery() {
        return UserInput.trim(input("q"));
    }

    /** Those that hold every word of the query. */
    @Cached
    public List<SpecRow> getFound() {
        List<String> words = List.of(getQuery().toLowerCase(Locale.ROOT).split("\\s+", -1));
        return engine().list(kind).stream()
                .map(SpecRow::of)
                .filter(each -> words.stream().allMatch(each.searched()::contains))
                .toList();
    }

    public boolean isSearchable() {
        return !getFound().isEmpty() || !getQuery().isEmpty();
    }

    public List<SpecRow> getRows() {
        return getFound().subList((page() - 1) * PAGE_ROWS, Math.min(getFound().size(), page() * PAGE_ROWS));
    }

    private int page() {
        int asked = input("page").matches("[1-9]\\d{0,5}") ? Integer.parseInt(input("page")) : 1;
        return Math.min(asked, lastPage());
    }

    private int lastPage() {
        return Math.max(1, (getFound().size() + PAGE_ROWS - 1) / PAGE_ROWS);
    }

    /** The address of the page that is so many further on, or null if there is none. */
    public @Nullable String turn(int pages) {
        int wanted = page() + pages;
        return wanted < 1 || wanted > lastPage()
                ? null
                : listLink(kind) + "?q=" + URLEncoder.encode(getQuery(), StandardCharsets.UTF_8) + "&page=" + wanted;
    }

    public boolean isPaged() {
        return lastPage() > 1;
    }

    public String getCount() {
        return messages().format("count", getFound().size(), page(), lastPage());
    }

    public String getYamlLink() {
        return link("Yaml", kind.label()).toURI();
    }

    public String getLiveIndexLink() {
        return link("LiveIndex", row.key().id()).toURI();
    }

    public List<ServerStatus> getServers() {
        return services().fleet().servers();
    }

    /** The latest initialisation of the server in hand. */
    public List<BackgroundRun> getRuns() {
        return services().runs().latest(new SpecKey(Kind.SERVER, server.id()));
    }

    public String getHealth() {
        return messages().get("health." + server.health().label());
    }

    public String getHealthTone() {
        return switch (server.health()) {
            case HEALTHY -> "ok";
            case UNHEALTHY -> "bad";
            case UNKNOWN -> "";
        };
    }

    public boolean isCheckable() {
        return kind.isJob() && isOperator();
    }

    Object onCheckAll() {
        leaveNoAuditEntry();
        try {
            List<Finding> findings = engine().check().all();
            findings.stream()
                    .filter(found -> found.severity() != Finding.Severity.OK)
                    .forEach(found -> tell(Notice.of(found)));
            long passed = findings.stream()
                    .filter(found -> found.severity() == Finding.Severity.OK)
                    .count();
            if (passed > 0 || findings.isEmpty()) {
                tell(Notice.ok(messages().format("would-run", passed)));
            }
            return again();
        } catch (DuckulaException e) {
            return refused(e);
        }
    }

    Object onInitialise() {
        String id = input("server");
        return change(() -> services().runs().initialise(id), "began to initialise server/" + id, "");
    }

    Object onDrain() {
        return drain(true);
    }

    Object onUndrain() {
        return drain(false);
    }

    private Object drain(boolean on) {
        String id = input("server");
        return change(
                () -> services().fleet().drain(id, on),
                (on ? "drained" : "undrained") + " server/" + id,
                messages().format(on ? "now-drained" : "now-undrained", id));
    }

    public List<InstalledPlugin> getInstalled() {
        return engine().plugins().installed();
    }

    public String getProvided() {
        return plugin.provides().stream().map(PluginName::name).distinct().collect(Collectors.joining(", "));
    }

    public String getOrigin() {
        return messages().get("origin." + plugin.place().source().name().toLowerCase(Locale.ROOT));
    }

    public List<Notice> getPluginFaults() {
        return notices(plugin.faults());
    }

    public long getLargestUpload() {
        return services().settings().maxUploadBytes();
    }

    public String getTooLarge() {
        return messages().format("too-large", getLargestUpload() >> 20);
    }

    Object onUpload() throws IOException, ServletException {
        Part file = String.valueOf(request().getContentType()).startsWith("multipart/")
                ? request().getPart("file")
                : null;
        if (file == null || file.getSize() == 0) {
            tell(Notice.error(messages().get("no-file"), ""));
            return refused();
        }
        String id = UserInput.trim(input("id"));
        try (InputStream content = file.getInputStream()) {
            engine().pluginFiles().upload(id, content).warnings().forEach(warning -> tell(Notice.of(warning)));
            audit("uploaded plugin/" + id);
            tell(Notice.ok(messages().format("uploaded", id)));
            return go(link("Specs", Kind.PLUGIN.label()));
        } catch (DuckulaException e) {
            return refused(e);
        }
    }
}
