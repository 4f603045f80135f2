package io.duckula.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A temporary folder and the processes that work in it. None of them outlives this JVM: a guard process (guard.sh) kills
 * them and removes the folder once the workspace is closed or the JVM has gone, even by SIGKILL. Thread-safe.
 */
final class Workspace implements AutoCloseable {
    static final Path DEFAULT_PARENT = Path.of(System.getProperty("java.io.tmpdir"));

    private static final String ENTER_AND_EXEC = ": > \"$0/pids/$$\" && exec \"$@\"";
    private static final Duration TOOL_TIMEOUT = Duration.ofMinutes(20);

    // The garbage collector would close the guard's pipe of a workspace that nothing else refers to.
    private static final Set<Workspace> OPEN = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final Process guard;

    private Workspace(Path folder, Process guard) {
        this.folder = folder;
        this.guard = guard;
    }

    static Workspace create(String name) {
        return create(name, DEFAULT_PARENT);
    }

    static Workspace create(String name, Path parent) {
        try (InputStream script = requireNonNull(Workspace.class.getResourceAsStream("guard.sh"))) {
            Path folder =
                    Files.createTempDirectory(parent, "duckula-" + name + "-").toAbsolutePath();
            Files.createDirectory(folder.resolve("pids"));
            Path guardScript = folder.resolve("guard.sh");
            Files.copy(script, guardScript);
            Process guard = new ProcessBuilder(detachedShell(guardScript.toString(), folder.toString()))
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            Workspace workspace = new Workspace(folder, guard);
            OPEN.add(workspace);
            return workspace;
        } catch (IOException e) {
            throw new SandboxException("Cannot prepare a temporary folder for " + name + ".", e);
        }
    }

    Path resolve(String name) {
        return folder.resolve(name);
    }

    /** Starts a command in this folder, with both its outputs appended to {@code log}. */
    Child start(List<String> command, Redirect input, Path log) {
        List<String> guarded = detachedShell("-c", ENTER_AND_EXEC, folder.toString());
        guarded.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(guarded)
                .directory(folder.toFile())
                .redirectInput(input)
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()));
        // MYSQL_PWD and its like are meant for the user's own servers.
        builder.environment().keySet().removeIf(variable -> variable.startsWith("MYSQL_"));
        try {
            Process process = builder.start();
            return new Child(process, folder.resolve("pids/" + process.pid()), log);
        } catch (IOException e) {
            throw new SandboxException("Cannot start " + command.get(0) + ".", e);
        }
    }

    /** Runs a command to its end, and returns what it printed. */
    String run(List<String> command) {
        return run(command, new byte[0]);
    }

    /**
     * Runs a command on this input to its end, and returns what it printed.
     *
     * @throws SandboxException unless it exits with 0
     */
    String run(List<String> command, byte[] input) {
        String program = String.valueOf(Path.of(command.get(0)).getFileName());
        try {
            Path inputFile = Files.write(Files.createTempFile(folder, program, ".in"), input);
            Path log = Files.createTempFile(folder, program, ".log");
            Child child = start(command, Redirect.from(inputFile.toFile()), log);
            try {
                if (!child.endsWithin(TOOL_TIMEOUT)) {
                    throw new SandboxException(program + " did not end in time.", child.lastOutput());
                }
                if (child.exitCode() != 0) {
                    throw new SandboxException(program + " exited with " + child.exitCode() + ".", child.lastOutput());
                }
                return child.output();
            } finally {
                child.kill();
                Files.deleteIfExists(inputFile);
                Files.deleteIfExists(log);
            }
        } catch (IOException e) {
            throw new SandboxException("Cannot run " + program + ".", e);
        }
    }

    /** Returns once the processes have been killed and the folder is gone. May be called again. */
    @Override
    public void close() {
        try {
            guard.getOutputStream().close();
            guard.waitFor(1, TimeUnit.MINUTES);
        } catch (IOException e) {
            throw new SandboxException("Cannot clean up " + folder + ".", e);
        } catch (InterruptedException e) {
            // The guard finishes without us.
            Thread.currentThread().interrupt();
        } finally {
            OPEN.remove(this);
        }
    }

    /**
     * In a session of its own, where the system has setsid, a process is spared the terminal's Ctrl-C, so its owner can
     * stop things in order, and it leads a process group, so its children can be killed with it.
     */
    private static List<String> detachedShell(String... arguments) {
        List<String> command = new ArrayList<>();
        Programs.onPath("setsid").ifPresent(setsid -> command.add(setsid.toString()));
        command.add("/bin/sh");
        command.addAll(List.of(arguments));
        return command;
    }
}
