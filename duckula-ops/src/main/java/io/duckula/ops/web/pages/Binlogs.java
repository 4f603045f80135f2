package io.duckula.ops.web.pages;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.SpecText;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.web.services.Flash;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.ops.web.services.Show;
import io.duckula.ops.web.services.Visitor;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.binlog.BinlogDownload;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.position.LogOffset;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.tapestry5.ComponentResources;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.apache.tapestry5.commons.Messages;
import org.apache.tapestry5.ioc.annotations.Inject;
import org.jspecify.annotations.Nullable;

/** An instance's binlog files. One can be copied to the console's machine, and replayed there as an offline job. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class Binlogs {
    @Inject
    private ConsoleServices services;

    @Inject
    private HttpServletRequest request;

    @Inject
    private Messages messages;

    @Inject
    private Flash flash;

    @Inject
    private ComponentResources resources;

    @Inject
    @Property(write = false)
    Show show;

    @Inject
    @Property(write = false)
    Visitor visitor;

    @Property(write = false)
    String instance;

    @Property(write = false)
    List<LogOffset> files;

    @Property
    LogOffset file;

    @Property
    String task;

    void onActivate(EventContext context) {
        instance = context.getCount() == 1 ? String.valueOf(context.get(String.class, 0)) : "";
        if (services.specs().keys(Kind.INSTANCE).stream()
                .noneMatch(key -> key.id().equals(instance))) {
            throw new NotFoundException();
        }
    }

    @Nullable
    String onPassivate() {
        return instance;
    }

    void setupRender() {
        try (ServerBinlog log = open()) {
            files = log.fileEnds();
        } catch (DuckulaException e) {
            files = List.of();
            flash.error(e);
        }
    }

    public List<String> getTasks() {
        return services.get().all(Kind.TASK).stream()
                .filter(spec -> instance.equals(spec.members().get("instance")))
                .map(spec -> spec.key().id())
                .toList();
    }

    void onDownload() {
        flash.attempt(() -> messages.format("downloaded", String.join(", ", download())));
    }

    void onReplay() {
        flash.attempt(() -> {
            SpecKey job = new SpecKey(Kind.OFFLINE, "replay-" + System.currentTimeMillis());
            Map<String, Object> members =
                    Map.of("task", Objects.toString(request.getParameter("task"), ""), "files", download());
            services.apply().run(List.of(new SpecText("the replay", new SpecDocument(job, members).toYaml())), false);
            return messages.format("created", job.id());
        });
    }

    /** Copies the ticked files, and returns their paths. */
    private List<String> download() {
        String[] names = request.getParameterValues("file");
        if (names == null) {
            throw new InvalidInputException(messages.get("none-ticked"), messages.get("none-ticked-cure"));
        }
        AuditLog.describe(request, instance + ": " + String.join(", ", names));
        List<String> paths = new ArrayList<>();
        try (ServerBinlog log = open()) {
            Path folder = services.installation().data().resolve("binlog").resolve(instance);
            BinlogDownload.copy(log, List.of(names), folder, path -> paths.add(path.toString()));
        }
        return paths;
    }

    private ServerBinlog open() {
        InstanceSpec spec = services.specs().get(InstanceSpec.class, instance);
        return new ServerBinlog(MysqlSession.open(spec.settings()), Scratch.of(services.installation()));
    }

    public String getReplayAction() {
        return resources.createEventLink("replay").toURI();
    }
}
