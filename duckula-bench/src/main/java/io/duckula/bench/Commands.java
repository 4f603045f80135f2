package io.duckula.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.sandbox.ZookeeperServer;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged command line, on one ZooKeeper and with a 256 MB heap. */
record Commands(Path distribution, ZookeeperServer zooKeeper) {
    ProcessBuilder prepare(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(distribution.resolve("bin/duckula").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        Map<String, String> environment = builder.environment();
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("DUCKULA_JAVA_OPTS", "-Xmx256m");
        environment.put(
                "DUCKULA_DATA", distribution.resolveSibling("bench-data").toString());
        environment.put("zk", zooKeeper.address());
        environment.putIfAbsent("DUCKULA_LOG", "warn");
        return builder;
    }

    /** Runs a command to its end, and returns its output. */
    String run(String input, String... arguments) throws IOException, InterruptedException {
        Process process = prepare(arguments).start();
        try {
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException("duckula " + arguments[0] + " exited with " + process.exitValue() + ".");
            }
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
