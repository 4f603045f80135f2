package io.duckula.ops.console;

import static java.util.Objects.requireNonNull;

import io.duckula.common.DaemonThreads;
import io.duckula.common.Installation;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperCodes;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Engine;
import io.duckula.ops.console.auth.ApiTokens;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.UserStore;
import io.duckula.ops.monitor.BackgroundRuns;
import io.duckula.ops.monitor.StatusBoard;
import io.duckula.ops.monitor.Webhook;
import io.duckula.ops.monitor.WebhookClient;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.Scheduler;
import jakarta.servlet.ServletContext;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the pages and the REST API of one console share. Safe from any thread. */
public final class ConsoleServices implements AutoCloseable {
    private final ZooKeeperSession session;
    private final Engine engine;
    private final ConsoleSettings settings;
    private final StatusBoard board;
    private final BackgroundRuns runs;
    private final @Nullable Webhook webhook;
    private volatile @Nullable Scheduler scheduler;

    /** The session stays the caller's to close. */
    public ConsoleServices(ZooKeeperSession session, Installation installation, ConsoleSettings settings) {
        this.session = session;
        this.settings = settings;
        this.engine = Engine.open(session, installation, settings.environment());
        WebhookClient alerts = settings.webhook().orElse(null);
        Duration hold = settings.webhookHold();
        this.board = new StatusBoard(engine, fleet(), settings.allowedLag());
        this.runs = new BackgroundRuns(engine);
        this.webhook = alerts == null ? null : new Webhook(alerts, hold, board, fleet(), session);
        engine.followKeyRotations();
        board.start();
        if (webhook != null) {
            webhook.start();
        }
    }

    /** The services of a running console, which its servlet context holds under this class's name. */
    public static ConsoleServices of(ServletContext context) {
        return (ConsoleServices) requireNonNull(context.getAttribute(ConsoleServices.class.getName()));
    }

    public ZooKeeperSession session() {
        return session;
    }

    /**
     * Fails at once where a request would wait.
     *
     * @throws RetriableException unless ZooKeeper answers
     */
    public void requireZooKeeper() {
        if (!session.isConnected()) {
            throw new RetriableException(
                    ZooKeeperCodes.UNREACHABLE,
                    "ZooKeeper does not answer.",
                    "Check that it runs. The console reconnects by itself.");
        }
    }

    public Installation installation() {
        return engine.installation();
    }

    public ConsoleSettings settings() {
        return settings;
    }

    public SpecStore specs() {
        return engine.specs();
    }

    public Engine engine() {
        return engine;
    }

    public UserStore users() {
        return new UserStore(session);
    }

    public ApiTokens tokens() {
        return new ApiTokens(session);
    }

    public AuditLog audit() {
        return new AuditLog(session);
    }

    public Fleet fleet() {
        return new Fleet(engine.specs(), engine.installation());
    }

    public StatusBoard board() {
        return board;
    }

    public BackgroundRuns runs() {
        return runs;
    }

    /** Has this console take part in scheduling until it is closed, and look after the letters of jobs that do not run. */
    public void startScheduler() {
        scheduler = Scheduler.start(engine.specs(), engine.installation());
        DaemonThreads.start("dead-letter masking", this::maskLetters);
    }

    private void maskLetters() {
        try {
            engine.maskDeadLetters();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(ConsoleServices.class)
                    .warn("The dead letters could not be masked: {}", e.getMessage());
        }
    }

    /** Ends whatever the services run in the background. */
    @Override
    public void close() {
        Optional.ofNullable(scheduler).ifPresent(Scheduler::close);
        if (webhook != null) {
            webhook.close();
        }
        runs.close();
        board.close();
    }
}
