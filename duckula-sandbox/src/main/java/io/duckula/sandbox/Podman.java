package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/**
 * This machine's Podman with a store of its own, which pulls nothing and uses the host's network. Closing it removes its
 * containers, images and volumes. If the JVM is killed instead, each container ends by its time limit.
 */
public final class Podman implements AutoCloseable {
    private static final String STORAGE = """
            [storage]
            driver = "overlay"
            graphroot = "FOLDER/graph"
            runroot = "FOLDER/run"
            [storage.options.overlay]
            skip_mount_home = "true"
            """;

    /** crun refuses hybrid cgroups, and the default limits may be above what a container around this JVM allows. */
    private static final String SETTINGS = """
            [containers]
            netns = "host"
            default_sysctls = []
            default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
            [engine]
            runtime = "runc"
            cgroup_manager = "cgroupfs"
            events_logger = "file"
            pull_policy = "never"
            tmp_dir = "FOLDER/tmp"
            [network]
            network_config_dir = "FOLDER/network"
            """;

    private static final String WRAPPER = """
            #!/bin/sh
            export CONTAINERS_CONF="${0%/*}/containers.conf" CONTAINERS_STORAGE_CONF="${0%/*}/storage.conf"
            case $1 in
              pull) echo 'The sandbox pulls no image.' >&2; exit 1 ;;
              run) shift; set -- run --timeout=1800 "$@" ;;
            esac
            exec podman "$@"
            """;

    private final Workspace workspace = Workspace.create("podman");

    private Podman() {}

    /** Makes an empty store. */
    public static Podman open() {
        if (Programs.onPath("podman").isEmpty() || Programs.onPath("runc").isEmpty() || !Nobody.NEEDED) {
            throw new ServerUnavailableException(
                    "Containers need podman and runc on the PATH, and root.", "Install both, and run this as root.");
        }
        Podman podman = new Podman();
        try {
            podman.configure();
            return podman;
        } catch (IOException e) {
            podman.workspace.close();
            throw new SandboxException("Cannot write Podman's settings.", e);
        }
    }

    private void configure() throws IOException {
        String folder = workspace.resolve("").toString();
        Files.writeString(workspace.resolve("storage.conf"), STORAGE.replace("FOLDER", folder));
        Files.writeString(workspace.resolve("containers.conf"), SETTINGS.replace("FOLDER", folder));
        Files.writeString(program(), WRAPPER);
        Files.setPosixFilePermissions(program(), PosixFilePermissions.fromString("rwx------"));
    }

    /** What to call in place of {@code podman}, such as a server's {@code engine}. */
    public Path program() {
        return workspace.resolve("podman");
    }

    /**
     * Returns what the command printed.
     *
     * @throws SandboxException unless it exits with 0
     */
    public String run(String... arguments) {
        List<String> command = new ArrayList<>(List.of(program().toString()));
        command.addAll(List.of(arguments));
        return workspace.run(command);
    }

    /** Makes an image of this JVM's Java and this machine's shell tools, and returns its name. */
    public String importBase() {
        String name = "localhost/base";
        Path archive = BaseImage.archive(workspace);
        run(
                "import",
                "--quiet",
                "--change=ENV PATH=/usr/bin:/bin",
                "--change=ENV JAVA_HOME=" + BaseImage.JAVA_HOME,
                archive.toString(),
                name);
        return name;
    }

    @Override
    public void close() {
        try (workspace) {
            run("rm", "--all", "--force", "--time=0");
        }
    }
}
