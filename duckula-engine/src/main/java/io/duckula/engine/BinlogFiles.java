package io.duckula.engine;

import io.duckula.common.Installation;
import io.duckula.common.source.LogFiles;
import io.duckula.common.source.SourceConnector;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.TaskSpec;
import io.duckula.common.text.UserInput;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The binlog files that an instance's server has: listing them, taking one, and making an offline job of some. */
public final class BinlogFiles {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogFiles.class);

    private final EngineContext engine;
    private final InstanceSpec instance;

    public record Entry(String name, long bytes) {}

    /**
     * Files to send through a task's rules to its target.
     *
     * @param from a position; null for the start of the files
     * @param until a position; null for their end
     */
    public record Replay(
            String task,
            List<String> files,
            @Nullable String from,
            @Nullable String until) {
        public Replay {
            from = from == null || from.isBlank() ? null : from;
            until = until == null || until.isBlank() ? null : until;
        }
    }

    BinlogFiles(String instance, EngineContext engine) {
        this.engine = engine;
        this.instance = engine.specs().get(InstanceSpec.class, instance);
    }

    /** Oldest first. */
    public List<Entry> list() {
        try (LogFiles.Server log = connect()) {
            return log.sizes().entrySet().stream()
                    .map(file -> new Entry(file.getKey(), file.getValue()))
                    .toList();
        }
    }

    /** A complete copy of one file, which vanishes when the caller closes it. */
    public FileChannel download(String name) {
        try (LogFiles.Server log = connect()) {
            return log.download(name);
        }
    }

    /** Throws {@link InvalidInputException} for what {@link #createJob} would refuse only after copying. */
    public void check(Replay replay) {
        if (replay.files().isEmpty()) {
            throw new InvalidInputException("No file is chosen.", "Choose at least one.");
        }
        if (!engine.specs().get(TaskSpec.class, replay.task()).instance().equals(instance.id())) {
            throw new InvalidInputException(
                    "task/" + replay.task() + " does not read " + instance.key() + ".", "Choose a task that does.");
        }
        List<String> listed = list().stream().map(Entry::name).toList();
        for (String file : replay.files()) {
            if (!listed.contains(file)) {
                throw new InvalidInputException(
                        "The server has no binlog file " + UserInput.quote(file) + ".",
                        "Choose among those that it lists.");
            }
        }
        List<String> span = listed.subList(
                replay.files().stream().mapToInt(listed::indexOf).min().orElseThrow(),
                replay.files().stream().mapToInt(listed::indexOf).max().orElseThrow());
        span.stream().filter(file -> !replay.files().contains(file)).findFirst().ifPresent(gap -> {
            throw new InvalidInputException(
                    "The file " + gap + " lies between the chosen ones, and its changes would be missed.",
                    "Choose it too.");
        });
        try {
            apply(new SpecKey(Kind.OFFLINE, "replay"), replay, replay.files(), true);
        } catch (RefusedException refused) {
            // Its place is in a spec that the operator has never seen.
            Finding first = refused.errors().get(0);
            throw new InvalidInputException(first.problem(), first.cure(), refused);
        }
        if (replay.from() != null
                && replay.until() != null
                && SourceConnector.of(instance.type()).isAfter(replay.from(), replay.until(), instance.timeZone())) {
            throw new InvalidInputException(
                    "The replay would begin after its end.", "Give an earlier From or a later Until.");
        }
    }

    /** Copies the files to this machine, where they stay until the job is deleted, and stores a job that reads them. */
    public SpecKey createJob(Replay replay) {
        SpecKey job = claimName();
        try (LogFiles.Server log = connect()) {
            List<String> copies = new ArrayList<>();
            log.copy(
                    replay.files(),
                    folder(job, engine.installation()),
                    path -> copies.add(path.toAbsolutePath().toString()));
            apply(job, replay, copies, false);
            return job;
        } catch (RuntimeException e) {
            removeCopies(job, engine.installation());
            throw e;
        }
    }

    /** Making its folder takes a name, also while the job is not stored yet. */
    private SpecKey claimName() {
        for (int number = 1; ; number++) {
            SpecKey job = new SpecKey(Kind.OFFLINE, "replay-" + number);
            Path folder = folder(job, engine.installation());
            try {
                Files.createDirectories(folder.getParent());
                if (engine.specs().find(job) == null && claim(folder)) {
                    return job;
                }
            } catch (IOException e) {
                throw new FatalException(
                        OperationCodes.FILE_NOT_WRITTEN,
                        "Cannot create " + folder + " (" + e + ").",
                        "Make DUCKULA_DATA writable.",
                        e);
            }
        }
    }

    private static boolean claim(Path folder) throws IOException {
        try {
            Files.createDirectory(folder);
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
    }

    private void apply(SpecKey job, Replay replay, List<String> files, boolean dryRun) {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("task", replay.task());
        members.put("files", files);
        members.compute("from", (name, unset) -> replay.from());
        members.compute("until", (name, unset) -> replay.until());
        if (!engine.specs().keys(Kind.SERVER).isEmpty()) {
            members.put("runOn", List.of(thisMachine()));
        }
        SpecText text = new SpecText("the replay", new SpecDocument(job, members).toYaml());
        new Apply(engine, true).run(List.of(text), dryRun, stored -> {
            if (!dryRun && stored.documents().containsKey(job)) {
                throw new InvalidInputException(job + " was created meanwhile.", "Begin the replay again.");
            }
        });
    }

    /** Among declared servers the scheduler would otherwise choose one that lacks the copies. */
    private String thisMachine() {
        return engine.specs().readable(ServerSpec.class).stream()
                .filter(server -> server.type() == ServerSpec.Type.LOCAL)
                .map(ServerSpec::id)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "A replay runs on the console's machine, which is not among the servers.",
                        "Add a server of the type local. Or download the files, put them on a server, and create an"
                                + " offline job that runs there."));
    }

    /** Does nothing for a job whose files were not copied here. */
    static void removeCopies(SpecKey job, Installation installation) {
        Path folder = folder(job, installation);
        try {
            if (Files.isDirectory(folder)) {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}. Remove it yourself.", folder, e.toString());
        }
    }

    private static Path folder(SpecKey job, Installation installation) {
        return installation.data().resolve("replays").resolve(job.id());
    }

    /** A connection to the files, which the caller closes. */
    public LogFiles.Server connect() {
        return engine.logFiles(instance).connect(instance.settings());
    }
}
