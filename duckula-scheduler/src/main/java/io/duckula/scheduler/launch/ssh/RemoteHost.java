package io.duckula.scheduler.launch.ssh;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SshAccess;
import io.duckula.scheduler.launch.Launcher.Survey;
import io.duckula.scheduler.launch.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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

    ShellScript script() {
        return new ShellScript(functions).call("locate", id, directory());
    }

    String run(ShellScript script, String purpose, Duration timeout) {
        return connection.run(script, purpose, timeout);
    }

    void upload(Map<String, Path> files, String folder) {
        connection.upload(files, folder);
    }

    /** Runs the function {@code survey}; {@code reader} parses each name that it prints into a workload. */
    Survey survey(ShellScript script, Function<String, Optional<Workload>> reader) {
        List<String> lines = run(script.call("enter_initialised").call("survey"), "list the jobs", QUICK)
                .lines()
                .toList();
        return new Survey(
                values(lines, "alive ").map(reader).flatMap(Optional::stream).collect(Collectors.toSet()),
                values(lines, "memory ").mapToLong(Long::parseLong).findFirst());
    }

    private static Stream<String> values(List<String> lines, String prefix) {
        return lines.stream().filter(line -> line.startsWith(prefix)).map(line -> line.substring(prefix.length()));
    }

    @Override
    public void close() {
        connection.close();
    }
}
