package io.duckula.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A PostgreSQL server, on which the user {@code postgres} has no password. PostgreSQL refuses to run as root, so root runs
 * it as {@code nobody}.
 */
public final class PostgresServer extends Server {
    private static final String VERSION = "18.6";
    private static final int PROTOCOL_VERSION = 3 << 16;

    private final Path programs;

    private PostgresServer(Path programs) {
        super("postgres", Nobody.temporaryFolder());
        this.programs = programs;
    }

    /** Starts an empty server, from the PATH or else from conda-forge, and returns once it answers. */
    public static PostgresServer start() {
        return launch(new PostgresServer(installed().orElseGet(PostgresServer::fetch)));
    }

    private static Optional<Path> installed() {
        return Programs.onPath("postgres")
                .map(PostgresServer::folderOf)
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")));
    }

    private static Path folderOf(Path program) {
        try {
            return requireNonNull(program.toRealPath().getParent());
        } catch (IOException e) {
            throw new SandboxException("Cannot follow the link " + program + ".", e);
        }
    }

    private static Path fetch() {
        // Root's own cache lies in a home folder that nobody else may enter.
        Cache cache = Nobody.NEEDED ? new Cache(Path.of("/var/cache/duckula")) : Cache.ofUser();
        return Conda.environment(cache, "postgresql-" + VERSION, "postgresql=" + VERSION)
                .resolve("bin");
    }

    /** The JDBC URL of the database {@code postgres}, without the user. */
    public String url() {
        return "jdbc:postgresql://" + address() + "/postgres";
    }

    @Override
    void prepare() throws IOException {
        Path data = Files.createDirectory(workspace().resolve("data"));
        if (Nobody.NEEDED) {
            Files.setPosixFilePermissions(workspace().resolve("."), PosixFilePermissions.fromString("rwx--x--x"));
            Files.setOwner(
                    data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        workspace()
                .run(program(
                        "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"));
    }

    @Override
    List<String> command() {
        return program(
                "postgres",
                "--listen_addresses=" + Ports.HOST,
                "--port=" + port(),
                "--unix_socket_directories=",
                "--dynamic_shared_memory_type=mmap",
                "--shared_buffers=32MB",
                "--fsync=off");
    }

    private List<String> program(String name, String... arguments) {
        List<String> command = new ArrayList<>(Nobody.commandPrefix());
        command.addAll(List.of(
                programs.resolve(name).toString(),
                "-D",
                workspace().resolve("data").toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    @Override
    boolean isReady() throws IOException {
        byte[] login = "user\0postgres\0\0".getBytes(UTF_8);
        int length = login.length + 2 * Integer.BYTES;
        try (Socket socket = Ports.connect(port())) {
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(length)
                            .putInt(length)
                            .putInt(PROTOCOL_VERSION)
                            .put(login)
                            .array());
            // A server that is still recovering answers with an error instead.
            return socket.getInputStream().read() == 'R';
        }
    }
}
