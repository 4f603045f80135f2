package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Backoff;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.plugin.RetriableException;
import io.duckula.task.binlog.Group;
import io.duckula.task.binlog.GroupReader;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.capture.Capture;
import io.duckula.task.capture.CapturePosition;
import io.duckula.task.capture.VersionScale;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.history.VersionBase;
import io.duckula.task.position.BinlogPosition;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a source's log through outages and failovers, always resuming between two transactions. */
final class BinlogStreamer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogStreamer.class);

    /** Above the ids that people and tools usually give to servers. */
    private static final long FIRST_RANDOM_SERVER_ID = 1L << 30;

    private final ServerSelector connector;
    private final JobContext context;
    private final long serverId;
    private final @Nullable VersionBase versions;
    private final Backoff backoff = new Backoff();
    private volatile @Nullable ServerBinlog server;
    private volatile @Nullable CoverageWatch coverage;
    private volatile @Nullable VersionScale scale;
    private volatile boolean stopped;
    private volatile boolean movingOn;
    private @Nullable CoverageWatch left;
    private String identity = "";
    private boolean inOutage;

    /** {@code versions} is null for changes without versions, and {@code serverId} for a random one. */
    BinlogStreamer(
            ServerSelector connector, JobContext context, @Nullable Long serverId, @Nullable VersionBase versions) {
        this.connector = connector;
        this.context = context;
        this.serverId = serverId != null
                ? serverId
                : ThreadLocalRandom.current().nextLong(FIRST_RANDOM_SERVER_ID, Integer.MAX_VALUE);
        this.versions = versions;
    }

    BinlogPosition start(Function<ServerBinlog, BinlogPosition> locate) {
        return adopt(connector.attach(preferredServer(), locate));
    }

    BinlogPosition resume(StoredPosition position) {
        return adopt(connector.resume(position, preferredServer()));
    }

    private @Nullable String preferredServer() {
        return versions == null ? null : versions.server();
    }

    private BinlogPosition adopt(ServerSelector.Attachment attachment) {
        disconnect();
        server = attachment.server();
        CoverageWatch watch = connector.watch(attachment.server());
        endWatch();
        coverage = watch;
        if (stopped) {
            disconnect();
        }
        scale = versions == null ? null : versions.scaleFor(attachment.server());
        identity = attachment.server().settings().identity();
        return attachment.position();
    }

    /** The server that is being read. */
    ServerBinlog server() {
        return requireNonNull(server);
    }

    /**
     * Captures until the end that {@code capture} was given, or until {@link #stop}.
     *
     * @param reconnected is told the identity of a server that holds all that was read, before more is read from it
     */
    void run(Capture capture, ChangeSink<CapturePosition> sink, Consumer<String> reconnected) {
        capture.attach(identity, capture.position(), scale);
        boolean connected = true;
        while (!stopped) {
            try {
                if (!connected) {
                    reconnect(capture);
                    reconnected.accept(identity);
                }
                try (GroupReader reader = server().follow(capture.position(), serverId, sink::flush)) {
                    capture.run(reader, server(), sink, this::progressed);
                }
                return;
            } catch (RetriableException outage) {
                connected = false;
                sink.flush();
                if (!stopped && !movingOn) {
                    inOutage = true;
                    context.retrying(outage);
                    backoff.pause();
                }
                movingOn = false;
            }
        }
    }

    private void reconnect(Capture capture) {
        String previous = identity;
        BinlogPosition position = resume(StoredPosition.of(identity, capture.position()));
        capture.attach(identity, position, scale);
        if (!identity.equals(previous)) {
            LOG.info("Failed over to {}; reading on from {}", server(), position);
        }
    }

    private boolean progressed(Group group) {
        // A file's header arrives even on a connection that is dropped a moment later, so it proves nothing.
        if (inOutage && group.outcome() != Group.Outcome.BOOKKEEPING) {
            inOutage = false;
            backoff.reset();
            context.recovered();
        }
        return !stopped;
    }

    /**
     * Whether the server still logs all that is captured, so that what was read from it may count as complete. If not, the reader
     * chooses its server afresh, and fails unless another is fit. For the thread that stores checkpoints.
     */
    boolean confirmCoverage() {
        CoverageWatch watch = coverage;
        if (watch == null || !watch.hasFault()) {
            return true;
        }
        if (watch != left) {
            left = watch;
            moveOn();
        }
        return false;
    }

    /** The scale in use, or null. Safe from any thread. */
    @Nullable
    VersionScale scale() {
        return scale;
    }

    /** Makes the reader choose its server afresh. Safe from any thread. */
    void moveOn() {
        movingOn = true;
        disconnect();
    }

    /** Safe from any thread. */
    void stop() {
        stopped = true;
        backoff.stop();
        disconnect();
    }

    private void disconnect() {
        ServerBinlog open = server;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        stop();
        endWatch();
    }

    private void endWatch() {
        CoverageWatch watch = coverage;
        if (watch != null) {
            watch.close();
        }
    }

    /** How far a followed log is delivered. An idle server speaks only at each heartbeat, which is no lag. */
    static Source.Progress progress(@Nullable CapturePosition reached) {
        if (reached == null) {
            return new Source.Progress(null, null);
        }
        long silence = reached.idle() ? ServerBinlog.HEARTBEAT_PERIOD.toMillis() : 0;
        return new Source.Progress(
                reached.position().toString(),
                Math.max(0, System.currentTimeMillis() - reached.position().timeMillis() - silence));
    }
}
