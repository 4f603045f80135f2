package io.duckula.scheduler.launch.ssh;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SshAccess;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Launcher.Survey;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the shell functions of server.sh in a server's directory, over SSH. */
final class RemoteHost implements AutoCloseable {
    static final Duration QUICK = Duration.ofSeconds(30);
    static final Duration SLOW = Duration.ofMinutes(5);

    private static final String COMMON_FUNCTIONS = ShellScript.functions("server.sh");

    private final String id;
    private final SshAccess access;
    private final String functions;
    private final SshConnection connection;

    RemoteHost(ServerSpec server, String functionsFile) {
        id = server.id();
        access = requireNonNull(server.ssh());
        functions = COMMON_FUNCTIONS + ShellScript.functions(functionsFile);
        connection = new SshConnection(id, access);
    }

    String id() {
        return id;
    }

    SshAccess access() {
        return access;
    }

    /** The default includes the id, because several servers may share a home folder. */
    String directory() {
        return requireNonNullElse(access.directory(), "duckula-servers/" + id);
    }

    /** Makes the server's directory if need be. */
    void claim() {
        run(script().call("claim"), "prepare the directory", QUICK);
    }

    ShellScript script() {
        return new ShellScript(functions).call("locate", id, directory());
    }

    String run(ShellScript script, String purpose, Duration timeout) {
        return connection.run(script, purpose, timeout);
    }

    void upload(Collection<Release.Content> files, String folder) {
        connection.upload(files, folder);
    }

    /** Runs a script that ends with the function {@code survey}; {@code reader} parses each name that it prints into a workload. */
    Survey survey(ShellScript script, Function<String, Optional<Workload>> reader) {
        String output = run(script, "list the jobs", QUICK);
        return new Survey(
                values(output, "alive ").map(reader).flatMap(Optional::stream).collect(Collectors.toSet()),
                Map.of(),
                Launcher.Memory.parse(output),
                values(output, "version ").findFirst().orElse(""));
    }

    private static Stream<String> values(String output, String prefix) {
        return output.lines().filter(line -> line.startsWith(prefix)).map(line -> line.substring(prefix.length()));
    }

    @Override
    public void close() {
        connection.close();
    }
}
