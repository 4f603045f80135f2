package io.duckula.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A real server: a child process on a loopback port, with its state in a temporary folder. Process and folder go when it
 * is closed, or else when this JVM ends in any way. Thread-safe.
 *
 * <p>A new kind of server supplies three things: its files, its command and a test of readiness.
 */
public abstract class Server implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final String name;
    private final int port = Ports.free();
    private final Workspace workspace;
    private volatile @Nullable Child process;

    Server(String name) {
        this(name, Workspace.DEFAULT_PARENT);
    }

    Server(String name, Path temporaryFolder) {
        this.name = name;
        this.workspace = Workspace.create(name, temporaryFolder);
    }

    /** Writes the settings and the first state into the workspace; called once. */
    abstract void prepare() throws IOException;

    /** The command that runs the server in the foreground. */
    abstract List<String> command();

    /** Whether the server answers requests. An exception means that it does not yet. */
    abstract boolean isReady() throws IOException;

    /** Closes the servers that only this one needs; called after its process has ended. */
    void closeDependencies() {}

    /** Prepares and starts a new server, and leaves nothing behind if that fails. */
    static <S extends Server> S launch(S server) {
        try {
            server.prepare();
            server.restart();
            return server;
        } catch (IOException e) {
            server.close();
            throw new SandboxException("Cannot write the files of " + server + ".", e);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    final Workspace workspace() {
        return workspace;
    }

    /** The port for clients; a restart keeps it. */
    public final int port() {
        return port;
    }

    /** {@code 127.0.0.1:PORT}. */
    public final String address() {
        return Ports.HOST + ":" + port;
    }

    /** The id of the latest process, for sending it signals. */
    public final long pid() {
        return requireNonNull(process).pid();
    }

    /** Ends the process with SIGKILL, as a crash would, and keeps its state for {@link #restart}. */
    public final void kill() {
        Child latest = process;
        if (latest != null) {
            latest.kill();
        }
    }

    /** Kills the process if it runs, starts it again on the same state and port, and returns once it answers. */
    public final synchronized void restart() {
        kill();
        Child started = workspace.start(command(), Redirect.PIPE, workspace.resolve(name + ".log"));
        process = started;
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!answers()) {
            if (started.endsWithin(POLL_INTERVAL)) {
                throw new SandboxException(
                        this + " exited with " + started.exitCode() + " while starting.", started.lastOutput());
            }
            if (System.nanoTime() - deadline > 0) {
                started.kill();
                throw new SandboxException(this + " did not answer in time.", started.lastOutput());
            }
        }
    }

    /** Ends the process and removes its state. May be called again, and while another thread waits for a start. */
    @Override
    public final void close() {
        kill();
        workspace.close();
        closeDependencies();
    }

    @Override
    public final String toString() {
        return name + " at " + address();
    }

    private boolean answers() {
        try {
            return isReady();
        } catch (IOException notYet) {
            return false;
        }
    }
}
