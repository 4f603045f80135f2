package io.duckula.ops.web.pages;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.engine.BinlogFiles;
import io.duckula.ops.console.Attachment;
import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.monitor.JobSummary;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.plugin.DuckulaException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** An instance's binlog files, to download or to replay. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class Binlogs extends Editing {
    @Property(write = false)
    String instance;

    /** Newest first. */
    @Property(write = false)
    List<BinlogFiles.Entry> files;

    @Property(write = false)
    List<Notice> faults;

    @Property
    BinlogFiles.Entry file;

    @Property
    String task;

    @Property
    JobSummary replay;

    void onActivate(EventContext context) {
        instance = context.getCount() == 1 ? String.valueOf(context.get(String.class, 0)) : "";
        if (services().specs().keys(Kind.INSTANCE).stream()
                .noneMatch(key -> key.id().equals(instance))) {
            throw new NotFoundException();
        }
    }

    @Nullable
    String onPassivate() {
        return instance;
    }

    void setupRender() {
        // The part that updates by itself needs nothing from MySQL.
        if (request().getHeader("X-Refresh") == null) {
            try {
                files = new ArrayList<>(engine().binlogs(instance).list());
                Collections.reverse(files);
            } catch (DuckulaException e) {
                faults = List.of(Notice.of(e));
            }
        }
    }

    public List<String> getTasks() {
        return engine().list(Kind.TASK).stream()
                .filter(spec -> instance.equals(spec.members().get("instance")))
                .map(spec -> spec.key().id())
                .toList();
    }

    public List<BackgroundRun> getRuns() {
        return services().runs().latest(new SpecKey(Kind.INSTANCE, instance));
    }

    public List<JobSummary> getReplays() {
        return services().board().jobs().stream()
                .filter(each -> each.key().kind() == Kind.OFFLINE
                        && each.endpoints().source().equals(instance))
                .toList();
    }

    public boolean isTicked() {
        return ticked().contains(file.name());
    }

    public boolean isChosen() {
        return task.equals(input("task"));
    }

    /** Once the answer is sent, Tapestry adds none of its own. */
    @Nullable
    Object onDownload() throws IOException {
        String name = input("name");
        try {
            audit("downloaded " + name + " of instance/" + instance);
            Attachment.send(engine().binlogs(instance).download(name), name, response());
            return null;
        } catch (DuckulaException e) {
            tellFailure(name, e);
            return link("Binlogs", instance);
        }
    }

    Object onReplay() {
        try {
            String from = UserInput.trim(input("from"));
            String until = UserInput.trim(input("until"));
            services().runs().fetch(instance, new BinlogFiles.Replay(input("task"), ticked(), from, until));
            audit("began to replay " + ticked() + " through task/" + input("task"));

            return go(link("Binlogs", instance));
        } catch (DuckulaException e) {
            return refused(e);
        }
    }

    private List<String> ticked() {
        return List.of(Objects.requireNonNullElse(request().getParameterValues("file"), new String[0]));
    }
}
