package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A Redis server, or a Sentinel. A server keeps an append-only file, so what it acknowledged survives a kill. */
public final class RedisServer extends Server {
    private static final String VERSION = "8.8.0";

    private final Path program = Programs.onPath("redis-server")
            .orElseGet(() -> Conda.environment("redis-" + VERSION, "redis-server=" + VERSION)
                    .resolve("bin/redis-server"));
    private final int tlsPort;
    private final boolean sentinel;
    private final List<String> settings;

    private RedisServer(int tlsPort, boolean sentinel, List<String> settings) {
        super("redis");
        this.tlsPort = tlsPort;
        this.sentinel = sentinel;
        this.settings = settings;
    }

    /** Starts an empty server with these further lines of redis.conf, and returns once it answers. */
    public static RedisServer start(String... settings) {
        return launch(new RedisServer(0, false, List.of(settings)));
    }

    /** As {@link #start}, and also listening on {@link #tlsPort}, where clients must show {@link #certificate} too. */
    public static RedisServer startWithTls(String... settings) {
        return launch(new RedisServer(Ports.free(), false, List.of(settings)));
    }

    /** Starts a Sentinel that decides alone. */
    public static RedisServer startSentinel(String masterName, RedisServer master) {
        String monitor = "sentinel monitor " + masterName + " " + Ports.HOST + " " + master.port() + " 1";
        return launch(new RedisServer(0, true, List.of(monitor)));
    }

    public int tlsPort() {
        return tlsPort;
    }

    /** The self-signed certificate, as PEM. */
    public Path certificate() {
        return workspace().resolve("node.crt");
    }

    /** The certificate's key, as PEM. */
    public Path key() {
        return workspace().resolve("node.key");
    }

    @Override
    void prepare() throws IOException {
        List<String> lines = new ArrayList<>(List.of("bind " + Ports.HOST, "port " + port()));
        if (!sentinel) {
            lines.addAll(List.of("save \"\"", "appendonly yes", "appendfsync no", "repl-diskless-sync-delay 0"));
        }
        if (tlsPort != 0) {
            writeCertificate();
            lines.addAll(List.of(
                    "tls-port " + tlsPort,
                    "tls-cert-file node.crt",
                    "tls-key-file node.key",
                    "tls-ca-cert-file node.crt"));
        }
        lines.addAll(settings);
        Files.write(workspace().resolve("redis.conf"), lines);
    }

    private void writeCertificate() throws IOException {
        Path store = workspace().resolve("node.p12");
        String password = UUID.randomUUID().toString();
        SelfSigned.create(workspace(), store, password, certificate());
        try {
            KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
            SelfSigned.writeKey(keys.getKey("node", password.toCharArray()), key());
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    @Override
    List<String> command() {
        String file = workspace().resolve("redis.conf").toString();
        return sentinel ? List.of(program.toString(), file, "--sentinel") : List.of(program.toString(), file);
    }

    @Override
    boolean isReady() throws IOException {
        String answer = Ports.ask(port(), "PING\r\n", 5);
        return answer.equals("+PONG") || answer.equals("-NOAU");
    }

    /** The command-line client that comes with the server. */
    public Path client() {
        return program.resolveSibling("redis-cli");
    }
}
