package io.duckula.scheduler.launch.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.DaemonThreads;
import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/** Runs one of duckula's commands on this machine, to its end. */
public final class LocalCommand {
    private static final int HEAP_MIB = 256;
    private static final int MOST_LINES = 200;

    /** The exit code of a comparison that has found differences, which is a result like any other. */
    private static final int DIFFERENCES = 3;

    private static final Pattern LOG_LINE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ].*");

    private LocalCommand() {}

    /**
     * Returns what the command prints. An interrupt asks it to stop.
     *
     * @param variables are added to its environment
     * @throws FatalException with the command's own words, if it fails
     */
    public static List<String> run(Installation installation, List<String> arguments, Map<String, String> variables) {
        ProcessBuilder builder =
                LocalLauncher.command(installation, arguments, HEAP_MIB).redirectErrorStream(true);
        builder.environment().putAll(variables);
        builder.environment().remove("DUCKULA_HTTP");
        Process process = null;
        try {
            process = builder.start();
            FutureTask<List<String>> output = new FutureTask<>(linesOf(process));
            DaemonThreads.start("command output", output);
            int exitCode = process.waitFor();
            List<String> lines = output.get();
            if (exitCode != 0 && exitCode != DIFFERENCES) {
                throw failure(lines, exitCode);
            }
            return lines;
        } catch (IOException | ExecutionException e) {
            throw new FatalException(
                    LaunchCodes.DISTRIBUTION,
                    "Cannot run `duckula " + arguments.get(0) + "` on the console's machine (" + e.getMessage() + ").",
                    "Unpack duckula.tar there, and point DUCKULA_HOME at it.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RetriableException(MachineCodes.INTERRUPTED, "The console was stopped.", "Run it again.", e);
        } finally {
            if (process != null) {
                process.destroy();
            }
        }
    }

    /** The last lines that are not of its log. */
    private static Callable<List<String>> linesOf(Process process) {
        return () -> {
            Deque<String> kept = new ArrayDeque<>();
            try (BufferedReader reader = process.inputReader(UTF_8)) {
                reader.lines()
                        .filter(line ->
                                !line.isBlank() && !LOG_LINE.matcher(line).matches())
                        .forEach(line -> {
                            kept.add(line.strip());
                            if (kept.size() > MOST_LINES) {
                                kept.remove();
                            }
                        });
            }
            return List.copyOf(kept);
        };
    }

    /** A command ends with its problem, and then the cure. */
    private static FatalException failure(List<String> lines, int exitCode) {
        return lines.size() < 2
                ? new FatalException(
                        LaunchCodes.DISTRIBUTION,
                        "The command ended with the code " + exitCode + ". " + String.join("", lines),
                        "Run it in a terminal.")
                : new FatalException(
                        Code.UNSPECIFIED,
                        String.join(" ", lines.subList(Math.max(0, lines.size() - 3), lines.size() - 1)),
                        lines.get(lines.size() - 1));
    }
}
