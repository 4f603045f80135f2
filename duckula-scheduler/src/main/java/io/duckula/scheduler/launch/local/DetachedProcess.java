package io.duckula.scheduler.launch.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.Backoff;
import io.duckula.common.DraftFile;
import io.duckula.common.MachineCodes;
import io.duckula.common.zk.LaterFormatException;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A process that outlives its parent, and is found again through a pid file. The file also records the start time, so a
 * process that later reuses the pid is never mistaken for it.
 */
public record DetachedProcess(Path pidFile) {
    private static final StoredJson<Identity> STORED = new StoredJson<>(Identity.class, 1);
    private static final Path PROC = Path.of("/proc");
    private static final int START_TIME_AFTER_NAME = 19;
    private static final Duration KILL_WAIT = Duration.ofSeconds(10);

    /** Each exec keeps the pid. Where setsid is missing, as on macOS, the terminal's signals are ignored instead. */
    private static final String DETACH = """
            if command -v setsid >/dev/null; then exec setsid "$@"; fi
            trap '' INT HUP
            exec "$@"
            """;

    record Identity(long pid, String began) {}

    /** Starts the builder's command, with no input and all output appended to the log. */
    public void start(ProcessBuilder builder, Path log) {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", DETACH, "sh"));
        command.addAll(builder.command());
        try {
            Files.createDirectories(log.getParent());
            Files.createDirectories(pidFile.getParent());
            // The file is created first, so that no process is started whose pid cannot be recorded.
            try (DraftFile draft = DraftFile.of(pidFile)) {
                builder.environment().put(LogFile.VARIABLE, log.toString());
                Process process = builder.command(command)
                        .redirectInput(new File("/dev/null"))
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                        .start();
                Files.write(
                        draft.path(),
                        STORED.write(new Identity(
                                process.pid(), began(process.toHandle()).orElse(""))));
                draft.publish();
            }
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot start a process with the log " + log + " (" + e + ").",
                    "Make DUCKULA_DATA writable, and check that its disk has room.",
                    e);
        }
    }

    /** The process, if it still exists. */
    public Optional<ProcessHandle> find() {
        try {
            Identity stored = STORED.read(Files.readAllBytes(pidFile), pidFile.toString());
            return ProcessHandle.of(stored.pid())
                    .filter(process -> began(process).equals(Optional.of(stored.began())));
        } catch (LaterFormatException mayStillRun) {
            throw mayStillRun;
        } catch (NoSuchFileException | FatalException absentOrCutShortByACrash) {
            return Optional.empty();
        } catch (IOException e) {
            throw unreadable(pidFile, e);
        }
    }

    static FatalException unreadable(Path path, IOException cause) {
        return new FatalException(
                MachineCodes.DATA_FOLDER,
                "Cannot read " + path + " (" + cause + ").",
                "Run this as the owner of DUCKULA_DATA.",
                cause);
    }

    /** Sends SIGTERM. */
    public void stop() {
        find().ifPresent(ProcessHandle::destroy);
    }

    /** Sends SIGKILL, and waits for the end. */
    public void kill() {
        find().ifPresent(ProcessHandle::destroyForcibly);
        if (!awaitEnd(KILL_WAIT)) {
            throw new RetriableException(
                    LaunchCodes.PROCESS_STAYS,
                    "The process of " + pidFile + " has outlived SIGKILL.",
                    "Check this machine's disks.");
        }
    }

    /** Whether the process has ended in time. */
    public boolean awaitEnd(Duration limit) {
        return new Backoff(Duration.ofMillis(10), Duration.ofMillis(200)).await(() -> find().isEmpty(), limit);
    }

    /**
     * Returns the start time, or empty if the process has ended. On Linux it is read from /proc, because the JDK's
     * value shifts when the clock is set, and the JDK reports a zombie as alive.
     */
    private static Optional<String> began(ProcessHandle process) {
        Path boot = PROC.resolve("sys/kernel/random/boot_id");
        if (!Files.isReadable(boot)) {
            return process.info().startInstant().map(Instant::toString);
        }
        try {
            String stat = new String(Files.readAllBytes(PROC.resolve(process.pid() + "/stat")), UTF_8);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
            return fields.length <= START_TIME_AFTER_NAME || fields[0].equals("Z")
                    ? Optional.empty()
                    : Optional.of(Files.readString(boot).strip() + " " + fields[START_TIME_AFTER_NAME]);
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
