package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.Channel;
import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.SftpException;
import io.duckula.common.spec.SshAccess;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs scripts on a server and uploads to it, over one session that is opened again when lost. Thread-safe. */
final class SshConnection implements AutoCloseable {
    /** The login shell may be of any kind, so it is only asked to start a POSIX shell. */
    private static final String SHELL = "sh -s";

    /** Marks the end of whatever the user's start-up files print. */
    private static final String BEGIN = "--- duckula ---\n";

    /** The exit status with which server.sh reports an error that an operator must fix. */
    private static final int REFUSED = 78;

    /** OpenSSH allows ten by default. */
    private static final int MAX_CHANNELS = 6;

    private static final int MAX_OUTPUT_BYTES = 4 << 20;
    private static final int OPEN_MILLIS = 30_000;
    private static final int POLL_MILLIS = 5;
    private static final int SLOWEST_BYTES_PER_SECOND = 50_000;

    private final String server;
    private final SshAccess access;
    private final Semaphore channels = new Semaphore(MAX_CHANNELS, true);
    private volatile @Nullable SshSession session;
    private volatile boolean closed;

    private interface ChannelAction<T> {
        T run(SshSession session, Channel channel)
                throws JSchException, SftpException, IOException, InterruptedException;
    }

    SshConnection(String server, SshAccess access) {
        this.server = server;
        this.access = access;
    }

    /**
     * Returns what the script printed.
     *
     * @param purpose completes "Cannot ..." in an error message
     */
    String run(ShellScript script, String purpose, Duration timeout) {
        return use("exec", purpose, timeout, (current, channel) -> {
            ChannelExec shell = (ChannelExec) channel;
            BoundedOutput output = new BoundedOutput();
            BoundedOutput errors = new BoundedOutput();
            shell.setCommand(SHELL);
            shell.setOutputStream(output);
            shell.setErrStream(errors);
            OutputStream input = shell.getOutputStream();
            try (SshSession.Deadline unused = current.deadline(timeout)) {
                shell.connect(OPEN_MILLIS);
                input.write(("echo " + BEGIN).getBytes(UTF_8));
                input.write(script.bytes());
                input.close();
                while (!shell.isClosed() && current.isOpen()) {
                    Thread.sleep(POLL_MILLIS);
                }
            }
            return result(shell.getExitStatus(), output.toString(UTF_8), errors.toString(UTF_8), purpose);
        });
    }

    private String result(int status, String output, String errors, String purpose) throws JSchException {
        if (status < 0) {
            throw new JSchException("the connection was lost");
        }
        int begin = output.indexOf(BEGIN);
        if (begin < 0) {
            throw new FatalException(
                    LaunchCodes.LOGIN,
                    "The account " + access.login() + " of the server " + server + " does not run sh.",
                    "Give it a shell, and no forced command.");
        }
        if (status == 0) {
            return output.substring(begin + BEGIN.length());
        }
        List<String> lines = errors.lines().filter(line -> !line.isBlank()).toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - 2), lines.size());
        if (status == REFUSED && last.size() == 2) {
            throw new FatalException(LaunchCodes.SETUP, last.get(0), last.get(1));
        }
        throw failure(purpose, last.isEmpty() ? "exit status " + status : String.join(" ", last), null);
    }

    /** Copies each file into the folder, under the name that is its key. */
    void upload(Map<String, Path> files, String folder) {
        use("sftp", "upload by SFTP", Duration.ofMillis(OPEN_MILLIS), (current, channel) -> {
            ChannelSftp sftp = (ChannelSftp) channel;
            try (SshSession.Deadline unused = current.deadline(Duration.ofMillis(OPEN_MILLIS))) {
                sftp.connect(OPEN_MILLIS);
            }
            for (Map.Entry<String, Path> file : files.entrySet()) {
                Duration timeout =
                        Duration.ofMinutes(1).plusSeconds(Files.size(file.getValue()) / SLOWEST_BYTES_PER_SECOND);
                try (InputStream content = Files.newInputStream(file.getValue());
                        SshSession.Deadline unused = current.deadline(timeout)) {
                    // JSch would expand wildcards.
                    sftp.put(content, folder.replaceAll("[*?\\\\]", "\\\\$0") + "/" + file.getKey());
                }
            }
            return files;
        });
    }

    private <T> T use(String type, String purpose, Duration timeout, ChannelAction<T> action) {
        try {
            if (!channels.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure(purpose, "earlier commands have not ended", null);
            }
            try {
                return use(session(), type, purpose, action);
            } finally {
                channels.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(purpose, "interrupted", e);
        }
    }

    private <T> T use(SshSession current, String type, String purpose, ChannelAction<T> action)
            throws InterruptedException {
        try {
            Channel channel = current.channel(type);
            try {
                return action.run(current, channel);
            } finally {
                try (SshSession.Deadline unused = current.deadline(Duration.ofMillis(OPEN_MILLIS))) {
                    channel.disconnect();
                }
            }
        } catch (JSchException | SftpException | IOException e) {
            current.close();
            throw failure(purpose, current.explain(e), e);
        }
    }

    private synchronized SshSession session() {
        SshSession current = session;
        if (current != null && current.isOpen()) {
            return current;
        }
        if (current != null) {
            current.close();
        }
        SshSession next = new SshSession(server);
        session = next;
        if (closed) {
            next.close();
        }
        next.open(access);
        return next;
    }

    private RetriableException failure(String purpose, String reason, @Nullable Exception cause) {
        return new RetriableException(
                LaunchCodes.UNREACHABLE,
                "Cannot " + purpose + " on the server " + server + ": " + reason.replaceFirst("\\.$", "") + ".",
                "Check that machine, and try again.",
                cause);
    }

    /** Also aborts the calls in flight. */
    @Override
    public void close() {
        closed = true;
        SshSession current = session;
        if (current != null) {
            current.close();
        }
    }

    /** Drops what a runaway program prints beyond the limit. JSch calls no other write method. */
    private static final class BoundedOutput extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, Math.min(length, MAX_OUTPUT_BYTES - size()));
        }
    }
}
