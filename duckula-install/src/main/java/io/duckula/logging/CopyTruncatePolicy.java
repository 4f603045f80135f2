package io.duckula.logging;

import ch.qos.logback.core.rolling.RollingPolicyBase;
import ch.qos.logback.core.rolling.RolloverFailure;
import io.duckula.scheduler.launch.local.LogFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * Rolls a log over as logrotate's {@code copytruncate} does. Logback's own policies rename the file, which would leave its
 * other writers with a file that is later deleted: the JVM, which reports a crash on standard error, and a standby of the
 * same job. A line that one of those writes between the copy and the truncation is lost.
 */
final class CopyTruncatePolicy extends RollingPolicyBase {
    static final long MAX_BYTES = 10 << 20;

    private final LogFile log;

    CopyTruncatePolicy(LogFile log) {
        this.log = log;
    }

    @Override
    public String getActiveFileName() {
        return log.path().toString();
    }

    @Override
    public void rollover() {
        // This keeps the command's final error from being written between the copy and the truncation.
        synchronized (System.err) {
            try (FileChannel file = FileChannel.open(log.path(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                // Another process may be rolling the file over, or may just have. Closing the channel releases the
                // lock.
                if (file.tryLock() != null && file.size() >= MAX_BYTES) {
                    copyAndTruncate(file);
                }
            } catch (IOException e) {
                throw new RolloverFailure("Cannot roll " + log.path() + " over.", e);
            }
        }
    }

    /** It truncates even if the copy fails, since that is most likely on a full disk. */
    private void copyAndTruncate(FileChannel file) throws IOException {
        try {
            file.position(file.size() - MAX_BYTES);
            Files.copy(Channels.newInputStream(file), log.backup(), StandardCopyOption.REPLACE_EXISTING);
        } finally {
            file.truncate(0);
        }
    }
}
