package io.duckula.cli;

import io.duckula.common.Backoff;
import io.duckula.common.DaemonThreads;
import io.duckula.common.job.Contender;
import io.duckula.common.job.JobControl;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.DuckulaException;
import java.io.File;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The file by whose deletion a job tells bin/job.sh that it has reached its lock. */
final class StartingFile implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(100);

    private final @Nullable String path = System.getenv("DUCKULA_STARTING_FILE");
    private final Backoff pauses = new Backoff(PERIOD, PERIOD);

    private StartingFile() {}

    /** Watches the lock until it is closed, if the script has started this process. */
    static StartingFile watch(ZooKeeperSession session, SpecKey job) {
        StartingFile file = new StartingFile();
        if (file.path != null) {
            JobControl control = new JobControl(session, job.kind().label(), job.id());
            DaemonThreads.start("start", () -> file.deleteAtLock(control));
        }
        return file;
    }

    private void deleteAtLock(JobControl control) {
        while (pauses.pause()) {
            if (isAtLock(control)) {
                delete();
                return;
            }
        }
    }

    private static boolean isAtLock(JobControl control) {
        try {
            return control.processes().stream()
                    .map(JobControl.Presence::process)
                    .anyMatch(
                            process -> process.pid() == ProcessHandle.current().pid()
                                    && process.host().equals(Contender.hostName()));
        } catch (DuckulaException | IllegalStateException outageOrClosed) {
            return false;
        }
    }

    /** If that fails, the script only waits longer. */
    void delete() {
        if (path != null) {
            new File(path).delete();
        }
    }

    @Override
    public void close() {
        pauses.stop();
    }
}
