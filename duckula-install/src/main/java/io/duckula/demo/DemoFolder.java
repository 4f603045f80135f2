package io.duckula.demo;

import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.local.LocalLauncher;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/**
 * The demo's own data folder. Neither it nor the jobs that were launched from it outlive this JVM, even after SIGKILL: a
 * guard waits for the end of a pipe that only this JVM holds, and then runs {@link #main} on what is left.
 */
public final class DemoFolder implements AutoCloseable {
    /** A session of its own, where there is setsid, spares it a signal to the demo's whole process group. */
    private static final String GUARD = """
            trap '' HUP INT TERM
            wait_and_clean='read -r _; if [ -d "$0" ]; then exec "$@" "$0"; fi'
            exec $(command -v setsid) /bin/sh -c "$wait_and_clean" "$0" "$@"
            """;

    private final Installation installation;
    private final Process guard;

    DemoFolder(Installation user) {
        try {
            Path parent = Files.createDirectories(user.data().resolve("tmp"));
            installation = new Installation(user.home(), Files.createTempDirectory(parent, "demo"));
            String data = installation.data().toString();
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String classPath = System.getProperty("java.class.path");
            guard = new ProcessBuilder("/bin/sh", "-c", GUARD, data, java, "-cp", classPath, DemoFolder.class.getName())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot make a folder in " + user.data() + " (" + e + ").",
                    "Make DUCKULA_DATA writable.",
                    e);
        }
    }

    /** What the guard runs, given the folder. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        remove(new Installation(folder, folder));
    }

    Installation installation() {
        return installation;
    }

    private static void remove(Installation installation) throws IOException {
        LocalLauncher.killAll(installation);
        PathUtils.deleteDirectory(installation.data());
    }

    @Override
    public void close() {
        try {
            remove(installation);
            guard.getOutputStream().close();
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot remove " + installation.data() + " (" + e + ").",
                    "Delete it yourself.",
                    e);
        }
    }
}
