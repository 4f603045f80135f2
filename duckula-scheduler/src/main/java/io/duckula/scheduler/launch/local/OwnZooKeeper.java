package io.duckula.scheduler.launch.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.common.spec.Resources;
import io.duckula.common.text.PropertiesFile;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import org.apache.zookeeper.server.quorum.QuorumPeerMain;
import org.jspecify.annotations.Nullable;

/** The ZooKeeper of an installation that has none configured: a detached process on loopback, with its data on disk. */
public final class OwnZooKeeper {
    private static final Duration START_WAIT = Duration.ofMinutes(2);
    private static final Duration STOP_WAIT = Duration.ofSeconds(30);
    private static final int PROBE_MILLIS = 2000;
    private static final int LOG_LINES = 10;

    /** The range lies below the ephemeral ports, so that the port is still free after a restart. */
    private static final int LOWEST_PORT = 20_000;

    private static final int PORTS = 10_000;
    private static final String HOST = "127.0.0.1";

    /** The short tick lets a dead job's session expire on time. */
    private static final String SETTINGS = """
            # Written at each start.
            dataDir=data
            clientPortAddress=%s
            clientPort=%s
            tickTime=500
            maxSessionTimeout=120000
            maxClientCnxns=0
            preAllocSize=4096
            autopurge.purgeInterval=1
            admin.enableServer=false
            """;

    private final Installation installation;
    private final Path folder;
    private final DetachedProcess process;
    private final LogFile log;

    public OwnZooKeeper(Installation installation) {
        this.installation = installation;
        this.folder = installation.data().resolve("zookeeper");
        this.process = new DetachedProcess(installation.data().resolve("run/zookeeper.pid"));
        this.log = new LogFile(installation.data().resolve("logs/zookeeper.log"));
    }

    /**
     * Its address; null if it has never been started.
     *
     * @throws RetriableException if it has been, but does not run; another program may have its port by now
     */
    public @Nullable String address() {
        int port = storedPort();
        if (port != 0 && process.find().isEmpty()) {
            throw new RetriableException(
                    LaunchCodes.OWN_ZOOKEEPER,
                    "This machine's own ZooKeeper, in " + folder + ", is not running.",
                    "Start it with `duckula console` or `duckula zookeeper start`.");
        }
        return port == 0 ? null : HOST + ":" + port;
    }

    /** Starts it unless it runs, and returns its address once it answers. */
    public String start() {
        try (FileChannel file = FileChannel.open(
                        Files.createDirectories(folder).resolve("lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                FileLock unused = file.lock()) {
            if (process.find().isEmpty()) {
                launch();
            }
            awaitAnswer(storedPort());
            return requireNonNull(address());
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot keep ZooKeeper's files in " + folder + " (" + e + ").",
                    "Make DUCKULA_DATA writable.",
                    e);
        }
    }

    private void launch() throws IOException {
        // The earlier port is preferred, because running jobs still use it.
        int port = storedPort();
        for (int tries = 0; tries < PORTS && (port == 0 || !isFree(port)); tries++) {
            port = LOWEST_PORT + new SecureRandom().nextInt(PORTS);
        }
        Files.writeString(settings(), SETTINGS.formatted(HOST, port));
        ProcessBuilder builder =
                LocalLauncher.command(installation, List.of("zookeeper", "serve"), Resources.DEFAULT.memoryMib());
        process.start(builder.directory(folder.toFile()), log.path());
    }

    private void awaitAnswer(int port) {
        long end = System.nanoTime() + START_WAIT.toNanos();
        Backoff pauses = new Backoff(Duration.ofMillis(50), Duration.ofMillis(200));
        while (!answers(port)) {
            if (process.find().isEmpty() || System.nanoTime() - end > 0 || !pauses.pause()) {
                throw new FatalException(
                        LaunchCodes.OWN_ZOOKEEPER,
                        "This machine's own ZooKeeper does not come up. Its log ends:\n"
                                + log.tail(LOG_LINES).strip(),
                        "See " + log.path() + "; with DUCKULA_LOG=debug it tells more.");
            }
        }
    }

    /** Stops it, and keeps its data. Returns false if it was not running. */
    public boolean stop() {
        if (process.find().isEmpty()) {
            return false;
        }
        process.stop();
        if (!process.awaitEnd(STOP_WAIT)) {
            process.kill();
        }
        return true;
    }

    /** Runs the server. It is called in the process that {@link #start} has launched. */
    public void serve() {
        QuorumPeerMain.main(new String[] {settings().toString()});
    }

    private Path settings() {
        return folder.resolve("zoo.cfg");
    }

    /** Returns 0 if it has never been started. */
    private int storedPort() {
        String port = PropertiesFile.read(settings()).get("clientPort");
        return port != null && port.matches("[1-5]?[0-9]{1,4}") ? Integer.parseInt(port) : 0;
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    private static boolean answers(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), PROBE_MILLIS);
            socket.setSoTimeout(PROBE_MILLIS);
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).contains("Mode: standalone");
        } catch (IOException notYet) {
            return false;
        }
    }
}
