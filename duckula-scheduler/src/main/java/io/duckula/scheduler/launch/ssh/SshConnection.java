package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSchException;
import io.duckula.common.spec.SshAccess;
import io.duckula.common.text.MessageLimits;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs scripts on a server and uploads to it, over one session that is opened again when lost. Thread-safe. */
final class SshConnection implements AutoCloseable {
    /** The login shell may be of any kind, so it is only asked to start a POSIX shell. */
    private static final String SHELL = "sh -s";

    /** Takes a folder, and then each file's name and size before its bytes. SFTP would fail on a greeting from a start-up file. */
    private static final String RECEIVER = "sh -c 'echo --- duckula ---; read -r folder; while read -r name size; do"
            + " dd of=\"$folder/$name\" bs=65536 count=\"$size\" iflag=count_bytes,fullblock status=none || exit; done'";

    /** Marks the end of whatever the user's start-up files print. */
    private static final String BEGIN = "--- duckula ---\n";

    /** The exit status with which server.sh reports an error that an operator must fix. */
    private static final int REFUSED = 78;

    /** The same for a server that only needs initialising. */
    private static final int UNINITIALISED = 79;

    /** OpenSSH allows ten by default. */
    private static final int MAX_CHANNELS = 6;

    private static final int MAX_OUTPUT_BYTES = 4 << 20;
    private static final int OPEN_MILLIS = 30_000;
    private static final int POLL_MILLIS = 5;
    private static final int REFUSAL_PAUSE_MILLIS = 100;
    private static final int LONGEST_GREETING = 300;
    private static final int SLOWEST_BYTES_PER_SECOND = 50_000;

    private final String server;
    private final SshAccess access;
    private final Semaphore channels = new Semaphore(MAX_CHANNELS, true);
    private volatile @Nullable SshSession session;
    private volatile boolean closed;

    private interface Input {
        void writeTo(OutputStream input) throws IOException;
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
        return exec(SHELL, purpose, timeout, input -> {
            input.write(("echo " + BEGIN).getBytes(UTF_8));
            input.write(script.bytes());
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
                    ("The account " + access.login() + " of the server " + server + " does not run sh. "
                                    + MessageLimits.shorten(
                                            (errors + output).replaceAll("[\\s\\p{Cc}]+", " "), LONGEST_GREETING))
                            .strip(),
                    "Renew its password if that has expired. It needs a shell, and no forced command.");
        }
        if (status == 0) {
            return output.substring(begin + BEGIN.length());
        }
        List<String> lines = errors.lines().filter(line -> !line.isBlank()).toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - 2), lines.size());
        if ((status == REFUSED || status == UNINITIALISED) && last.size() == 2) {
            throw new FatalException(
                    status == REFUSED ? LaunchCodes.SETUP : LaunchCodes.UNINITIALISED, last.get(0), last.get(1));
        }
        throw failure(purpose, last.isEmpty() ? "exit status " + status : String.join(" ", last), null);
    }

    /** Copies each file into the folder, under its checksum as its name. */
    void upload(Collection<Release.Content> files, String folder) {
        long bytes = files.stream().mapToLong(Release.Content::bytes).sum();
        exec(
                RECEIVER,
                "upload the files",
                Duration.ofMinutes(1).plusSeconds(bytes / SLOWEST_BYTES_PER_SECOND),
                input -> {
                    input.write((folder + "\n").getBytes(UTF_8));
                    for (Release.Content file : files) {
                        input.write((file.checksum() + " " + file.bytes() + "\n").getBytes(UTF_8));
                        Files.copy(file.source(), input);
                    }
                });
    }

    private String exec(String command, String purpose, Duration timeout, Input input) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            if (!channels.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw failure(purpose, "earlier commands have not ended", null);
            }
            try {
                do {
                    String output = tryExec(session(), command, purpose, timeout, input);
                    if (output != null) {
                        return output;
                    }
                    Thread.sleep(REFUSAL_PAUSE_MILLIS);
                } while (System.nanoTime() - deadline < 0);
                throw failure(purpose, "it opens no further session; raise MaxSessions in its sshd_config", null);
            } finally {
                channels.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(purpose, "interrupted", e);
        }
    }

    /** Returns null if the server has refused the channel. The commands on its other channels then go on. */
    private @Nullable String tryExec(SshSession current, String command, String purpose, Duration timeout, Input input)
            throws InterruptedException {
        BoundedOutput output = new BoundedOutput();
        BoundedOutput errors = new BoundedOutput();
        try (SshSession.Deadline unused = current.deadline(timeout)) {
            ChannelExec channel = current.exec(command);
            try {
                channel.setOutputStream(output);
                channel.setErrStream(errors);
                OutputStream pipe = channel.getOutputStream();
                if (!connect(current, channel)) {
                    return null;
                }
                feed(pipe, input, channel);
                while (!channel.isClosed() && current.isOpen()) {
                    Thread.sleep(POLL_MILLIS);
                }
                return result(channel.getExitStatus(), output.toString(UTF_8), errors.toString(UTF_8), purpose);
            } finally {
                channel.disconnect();
            }
        } catch (JSchException | IOException e) {
            current.close();
            throw failure(purpose, current.explain(e), e);
        }
    }

    /** JSch gives the server's reason for a refusal as the channel's exit status. */
    private static boolean connect(SshSession current, ChannelExec channel) throws JSchException {
        try {
            channel.connect(OPEN_MILLIS);
            return true;
        } catch (JSchException e) {
            if (current.isOpen() && channel.getExitStatus() >= 0) {
                return false;
            }
            throw e;
        }
    }

    /** A command that has ended without reading its input says why in its own output. */
    private static void feed(OutputStream pipe, Input input, ChannelExec channel) throws IOException {
        try (pipe) {
            input.writeTo(pipe);
        } catch (IOException e) {
            if (channel.getExitStatus() < 0) {
                throw e;
            }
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
