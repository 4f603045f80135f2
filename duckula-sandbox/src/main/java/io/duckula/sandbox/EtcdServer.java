package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The store behind a {@link KubernetesServer}. */
final class EtcdServer extends Server {
    private static final String VERSION = "3.4.16";

    private final Path program;
    private final String peerUrl = "http://" + Ports.HOST + ":" + Ports.free();

    private EtcdServer(Path program) {
        super("etcd");
        this.program = program;
    }

    static EtcdServer start() {
        return launch(new EtcdServer(
                Conda.environment("etcd-" + VERSION, "etcd=" + VERSION).resolve("bin/etcd")));
    }

    String url() {
        return "http://" + address();
    }

    @Override
    void prepare() {
        // etcd makes its own folder, and takes all settings as arguments.
    }

    @Override
    List<String> command() {
        return List.of(
                program.toString(),
                "--data-dir=data",
                "--listen-client-urls=" + url(),
                "--advertise-client-urls=" + url(),
                "--listen-peer-urls=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl,
                "--initial-cluster=default=" + peerUrl);
    }

    @Override
    boolean isReady() throws IOException {
        return Ports.ask(port(), "GET /health HTTP/1.0\r\n\r\n", Integer.MAX_VALUE)
                .contains("\"health\":\"true\"");
    }
}
