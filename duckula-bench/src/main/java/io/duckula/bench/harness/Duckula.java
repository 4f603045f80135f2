package io.duckula.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * The packaged command line, with the JVM settings that it ships with unless the user has set {@value #JAVA_OPTIONS}.
 *
 * @param data its {@code DUCKULA_DATA}
 */
public record Duckula(Plan plan, Path data, ZookeeperServer zooKeeper, String root) {
    public static final String JAVA_OPTIONS = "DUCKULA_JAVA_OPTS";

    /** The runs have data folders of their own but share ZooKeeper's root, whose login is derived from the key. */
    private static final String SECRET_KEY = Base64.getEncoder().encodeToString(SecureRandom.getSeed(32));

    public Duckula(Plan plan, Path data, ZookeeperServer zooKeeper) {
        this(plan, data, zooKeeper, "/duckula");
    }

    /** The same in another root of ZooKeeper, which has none of this one's specs. */
    public Duckula inRoot(String other) {
        return new Duckula(plan, data, zooKeeper, other);
    }

    /** A command to be measured. With {@code --jfr} it is recorded, under a name that should be unique. */
    public ProcessBuilder measured(String recordingName, String... arguments) {
        ProcessBuilder builder = prepare(arguments);
        Path recordings = plan.recordings();
        if (recordings != null) {
            addJavaOptions(
                    builder,
                    "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"
                            + " -XX:StartFlightRecording=settings=profile,filename="
                            + recordings.resolve(recordingName + ".jfr"));
        }
        return builder;
    }

    /** Stores specs. */
    public void apply(String yaml) throws IOException, InterruptedException {
        finish(brief("apply", "-f", "-"), yaml);
    }

    /** Runs a short command that is not measured, and returns its output. */
    public String run(String... arguments) throws IOException, InterruptedException {
        return finish(brief(arguments), "");
    }

    /** Runs a command to its end, and returns its output. */
    public static String finish(ProcessBuilder command, String input) throws IOException, InterruptedException {
        try (Running running = Running.start("duckula " + command.command().get(1), command)) {
            try (OutputStream stdin = running.process().getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            String output = new String(running.process().getInputStream().readAllBytes(), UTF_8);
            running.awaitSuccess();
            return output;
        }
    }

    public static void addJavaOptions(ProcessBuilder command, String options) {
        command.environment().merge(JAVA_OPTIONS, options, (earlier, later) -> earlier + " " + later);
    }

    private ProcessBuilder brief(String... arguments) {
        ProcessBuilder builder = prepare(arguments);
        addJavaOptions(builder, "-XX:TieredStopAtLevel=1");
        return builder;
    }

    private ProcessBuilder prepare(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(plan.distribution().resolve("bin/duckula").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        Map<String, String> environment = builder.environment();
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("DUCKULA_DATA", data.toString());
        environment.put("DUCKULA_SECRET_KEY", SECRET_KEY);
        environment.put("MYSQL_PWD", "");
        environment.put("zk", zooKeeper.address());
        environment.put("rootpath", root);
        environment.putIfAbsent("DUCKULA_LOG", "warn");
        return builder;
    }
}
