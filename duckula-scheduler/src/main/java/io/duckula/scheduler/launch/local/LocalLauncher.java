package io.duckula.scheduler.launch.local;

import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.common.ProductVersion;
import io.duckula.common.spec.ServerSpec;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.LaunchCodes;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Launcher.Survey;
import io.duckula.scheduler.launch.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@code bin/duckula} on this machine, with this process's environment. */
public final class LocalLauncher implements Launcher {
    private static final String PID_FOLDER = "run/servers";
    private static final String PID = ".pid";
    private static final String JAVA_OPTIONS = "DUCKULA_JAVA_OPTS";

    private final String server;
    private final Installation installation;

    public LocalLauncher(ServerSpec server, Installation installation) {
        this.server = server.id();
        this.installation = installation;
    }

    @Override
    public List<String> initialise() {
        survey();
        return List.of(
                "Jobs run from " + installation.home() + ".",
                "Their logs go to " + installation.data().resolve("logs") + ".");
    }

    @Override
    public Survey survey() {
        if (!Files.isExecutable(script(installation))) {
            throw new FatalException(
                    LaunchCodes.DISTRIBUTION,
                    "Jobs cannot run on the console's machine: " + script(installation)
                            + " is missing or not executable.",
                    "Unpack duckula.tar there, and point DUCKULA_HOME at it.");
        }
        Set<Workload> alive = new HashSet<>();
        try (Stream<Path> files = Files.list(Files.createDirectories(pidFolder()))) {
            for (Path file : files.filter(file -> file.toString().endsWith(PID)).toList()) {
                String name = file.getFileName().toString();
                Workload.named(name.substring(0, name.length() - PID.length()))
                        .filter(workload -> process(workload).find().isPresent())
                        .ifPresent(alive::add);
            }
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot use the folder " + pidFolder() + " (" + e + ").",
                    "Make DUCKULA_DATA writable.",
                    e);
        }
        return new Survey(alive, Map.of(), memory(), ProductVersion.TEXT);
    }

    @Override
    public synchronized void start(Launch launch) {
        DetachedProcess process = process(launch.workload());
        if (process.find().isPresent()) {
            return;
        }
        ProcessBuilder builder = command(
                installation, launch.workload().arguments(), launch.resources().heapMib());
        builder.environment().putAll(launch.environment());
        builder.environment().putAll(launch.secrets());
        process.start(builder, logFile(launch.workload()).path());
    }

    /** Builds the command. It inherits the environment, except for the console's settings and fixed ports. */
    static ProcessBuilder command(Installation installation, List<String> arguments, int heapMib) {
        List<String> command = new ArrayList<>(List.of(script(installation).toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.matches("DUCKULA_(CONSOLE_.*|JMX_PORT|ZK_AUTH)"));
        if (environment.getOrDefault("DUCKULA_HTTP", "").matches("(.*:)?[1-9][0-9]*")) {
            environment.remove("DUCKULA_HTTP");
        }
        environment.put("DUCKULA_DATA", installation.data().toString());
        environment.put("DUCKULA_ENV", Objects.requireNonNullElse(installation.profile(), ""));
        environment.putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
        environment.merge(JAVA_OPTIONS, "-Xmx" + heapMib + "m", (own, heap) -> own + " " + heap);
        return builder;
    }

    /** Kills every job that was launched on this machine with this installation's data folder. */
    public static void killAll(Installation installation) {
        Path folder = installation.data().resolve(PID_FOLDER);
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
            files.filter(file -> file.toString().endsWith(PID) && Files.isRegularFile(file))
                    .forEach(file -> new DetachedProcess(file).kill());
        } catch (IOException e) {
            throw DetachedProcess.unreadable(folder, e);
        }
    }

    @Override
    public void stop(Workload workload) {
        process(workload).stop();
    }

    @Override
    public void kill(Workload workload) {
        process(workload).kill();
    }

    @Override
    public String log(Workload workload, int lines) {
        return logFile(workload).tail(lines);
    }

    @Override
    public void close() {}

    private static @Nullable Memory memory() {
        try {
            return Memory.parse(Files.readString(Path.of("/proc/meminfo")));
        } catch (IOException notLinux) {
            return null;
        }
    }

    private static Path script(Installation installation) {
        return installation.home().resolve("bin/duckula");
    }

    private Path pidFolder() {
        return installation.data().resolve(PID_FOLDER).resolve(server);
    }

    private DetachedProcess process(Workload workload) {
        return new DetachedProcess(pidFolder().resolve(workload.name() + PID));
    }

    /** The log of a job that run.sh, consumer.sh or dump.sh has started on this machine. */
    public static LogFile logOfScript(Installation installation, Workload workload) {
        return logFile(installation, workload, "job");
    }

    private static LogFile logFile(Installation installation, Workload workload, String server) {
        return new LogFile(installation
                .data()
                .resolve(Path.of("logs", workload.label(), workload.job().id(), server + ".log")));
    }

    private LogFile logFile(Workload workload) {
        return logFile(installation, workload, server);
    }
}
