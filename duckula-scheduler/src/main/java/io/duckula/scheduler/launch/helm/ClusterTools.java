package io.duckula.scheduler.launch.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.DaemonThreads;
import io.duckula.common.MachineCodes;
import io.duckula.common.spec.ClusterAccess;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls helm and kubectl on one cluster, without a shell and with a time limit. Thread-safe.
 * The programs keep their caches in {@code folder}.
 */
record ClusterTools(String server, ClusterAccess cluster, Path folder) {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterTools.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(90);
    private static final int MAX_ERROR_CHARACTERS = 1_000;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Both programs exit with 1 whatever went wrong, so only the message tells an outage from a rejected request. */
    private static final Pattern OUTAGE = Pattern.compile(
            "(?i)connection refused|was refused|connection reset|no such host"
                    + "|no route to host|network is unreachable|i/o timeout|handshake timeout|timed out|deadline exceeded|\\bEOF\\b"
                    + "|currently unable to handle|too many requests|ServiceUnavailable|leader changed|connection lost");

    /** How a program ended. */
    record Outcome(int exitCode, String output, String error) {}

    /** Runs helm, and leaves the exit code to the caller. The input reaches no file and no command line. */
    Outcome tryHelm(String input, List<String> arguments) {
        return run("helm", command(cluster.helm(), "--kube-context", arguments), input);
    }

    String helm(String purpose, String... arguments) {
        return require(purpose, tryHelm("", List.of(arguments)));
    }

    /** Runs kubectl, and leaves the exit code to the caller. */
    Outcome tryKubectl(String... arguments) {
        return run("kubectl", command(cluster.kubectl(), "--context", List.of(arguments)), "");
    }

    String kubectl(String purpose, String... arguments) {
        return require(purpose, tryKubectl(arguments));
    }

    /** The output of a program that succeeded; {@code purpose} completes "Cannot ..." for one that did not. */
    String require(String purpose, Outcome outcome) {
        if (outcome.exitCode() == 0) {
            return outcome.output();
        }
        // The client's warnings and retry logs come before the actual error, and are dropped.
        String error =
                outcome.error().replaceAll("(?m)^[EWI]\\d{4} .*$", "").strip().replaceAll("\\s+", " ");
        String problem = "Cannot " + purpose + " on server " + server + ": "
                + error.substring(Math.max(0, error.length() - MAX_ERROR_CHARACTERS))
                        .replaceFirst("\\.?$", ".");
        if (OUTAGE.matcher(error).find()) {
            throw new RetriableException(
                    LaunchCodes.CLUSTER_UNREACHABLE,
                    problem,
                    "Check that the cluster is up, and that this machine reaches it.");
        }
        throw new FatalException(
                LaunchCodes.CLUSTER_SETUP,
                problem,
                "Correct the server's spec, its kubeconfig or its valuesFile, or grant what is missing.");
    }

    JsonNode parse(String output) {
        try {
            return JSON.readTree(output);
        } catch (JsonProcessingException e) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_SETUP,
                    "The helm or kubectl of server " + server + " does not answer in JSON.",
                    "Check that those fields of its spec name the real programs.",
                    e);
        }
    }

    private List<String> command(String program, String contextOption, List<String> arguments) {
        Path kubeconfig = cluster.kubeconfig();
        if (kubeconfig != null && !(Files.isRegularFile(kubeconfig) && Files.isReadable(kubeconfig))) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_SETUP,
                    "The kubeconfig " + kubeconfig + " of server " + server + " cannot be read.",
                    "Put it on the machine of every console, or correct the path.");
        }
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(arguments);
        addOption(command, "--kubeconfig", kubeconfig);
        addOption(command, contextOption, cluster.context());
        addOption(command, "--namespace", cluster.namespace());
        return command;
    }

    private static void addOption(List<String> command, String name, @Nullable Object value) {
        if (value != null) {
            command.add(name + "=" + value);
        }
    }

    private Outcome run(String name, List<String> command, String input) {
        Process process = start(name, command);
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        try {
            FutureTask<String> output = new FutureTask<>(() -> drain(process.getInputStream()));
            FutureTask<String> error = new FutureTask<>(() -> drain(process.getErrorStream()));
            // Each pipe has a thread, which ends with the process, so that a full pipe cannot block the others.
            for (Runnable pipe : List.<Runnable>of(output, error, () -> feed(process, input))) {
                DaemonThreads.start(name + "-pipe", pipe);
            }
            return new Outcome(
                    await(process.onExit(), deadline).exitValue(), await(output, deadline), await(error, deadline));
        } catch (TimeoutException | ExecutionException e) {
            throw new RetriableException(
                    LaunchCodes.CLUSTER_UNREACHABLE,
                    name + " gave no answer for server " + server + " within " + TIMEOUT.toSeconds() + " s.",
                    "Check that the cluster is up, and that this machine reaches it.",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RetriableException(
                    MachineCodes.INTERRUPTED, "The wait for " + name + " was interrupted.", "Try again.", e);
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    private Process start(String name, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        // Variables that only Helm reads would send it to another cluster or namespace than kubectl.
        environment.keySet().removeIf(variable -> variable.startsWith("HELM_"));
        for (String variable : List.of("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR")) {
            environment.put(variable, folder.toString());
        }
        try {
            return builder.start();
        } catch (IOException e) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_SETUP,
                    "The program " + command.get(0) + " of server " + server + " cannot be run.",
                    "Install " + name + " on the console's machine, or give its path as the server's field " + name
                            + ".",
                    e);
        }
    }

    private static String drain(InputStream pipe) throws IOException {
        try (pipe) {
            return new String(pipe.readAllBytes(), UTF_8);
        }
    }

    private static void feed(Process process, String input) {
        try (OutputStream pipe = process.getOutputStream()) {
            pipe.write(input.getBytes(UTF_8));
        } catch (IOException endedEarly) {
            LOG.debug("Process {} ended before it had read its input; its own error says why.", process.pid());
        }
    }

    private static <T> T await(Future<T> future, long deadline)
            throws InterruptedException, ExecutionException, TimeoutException {
        return future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
}
