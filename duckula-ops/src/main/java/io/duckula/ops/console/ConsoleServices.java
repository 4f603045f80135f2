package io.duckula.ops.console;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Installation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperCodes;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.Apply;
import io.duckula.ops.BinlogFiles;
import io.duckula.ops.Check;
import io.duckula.ops.Delete;
import io.duckula.ops.Get;
import io.duckula.ops.Jobs;
import io.duckula.ops.LetterMasking;
import io.duckula.ops.TaskHistory;
import io.duckula.ops.console.auth.ApiTokens;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Users;
import io.duckula.ops.monitor.BackgroundRuns;
import io.duckula.ops.monitor.StatusBoard;
import io.duckula.ops.monitor.Webhook;
import io.duckula.ops.schedule.Fleet;
import io.duckula.ops.schedule.Scheduler;
import io.duckula.plugin.RetriableException;
import jakarta.servlet.ServletContext;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What the pages and the REST API of one console share. Safe from any thread. */
public final class ConsoleServices implements AutoCloseable {
    private final ZooKeeperSession session;
    private final Installation installation;
    private final ConsoleSettings settings;
    private final SpecStore specs;
    private final Plugins plugins;
    private final StatusBoard board;
    private final BackgroundRuns runs;
    private final @Nullable Webhook webhook;
    private volatile @Nullable Scheduler scheduler;

    /** The session stays the caller's to close. */
    public ConsoleServices(ZooKeeperSession session, Installation installation, ConsoleSettings settings) {
        this.session = session;
        this.installation = installation;
        this.settings = settings;
        this.specs = new SpecStore(session, new Secrets(settings.environment(), installation.data()));
        this.plugins = Plugins.load(installation, specs);
        URI alerts = Monitoring.webhookAddress(settings);
        Duration hold = Monitoring.webhookHold(settings);
        this.board = new StatusBoard(specs, fleet(), Monitoring.allowedLag(settings));
        this.runs = new BackgroundRuns(specs, installation, this::plugins);
        this.webhook = alerts == null ? null : new Webhook(alerts, hold, board, session);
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

    /** Whether ZooKeeper answers. It returns at once, whereas a request to one that is down waits for its timeout. */
    public boolean isZooKeeperUp() {
        return session.client().getZookeeperClient().isConnected();
    }

    /**
     * Fails at once where a request would wait.
     *
     * @throws RetriableException unless ZooKeeper answers
     */
    public void requireZooKeeper() {
        if (!isZooKeeperUp()) {
            throw new RetriableException(
                    ZooKeeperCodes.UNREACHABLE,
                    "ZooKeeper does not answer.",
                    "Check that it runs. The console reconnects by itself.");
        }
    }

    public Installation installation() {
        return installation;
    }

    public ConsoleSettings settings() {
        return settings;
    }

    public SpecStore specs() {
        return specs;
    }

    public Plugins plugins() {
        return plugins;
    }

    public Users users() {
        return new Users(session);
    }

    public ApiTokens tokens() {
        return new ApiTokens(session);
    }

    public AuditLog audit() {
        return new AuditLog(session);
    }

    public Apply apply() {
        return new Apply(specs, plugins());
    }

    public Get get() {
        return new Get(specs);
    }

    public Delete delete() {
        return new Delete(specs, installation);
    }

    public Check check() {
        return new Check(session, specs, plugins(), installation);
    }

    public Fleet fleet() {
        return new Fleet(specs, installation);
    }

    public BinlogFiles binlogs(String instance) {
        return new BinlogFiles(instance, specs, installation, plugins);
    }

    public Jobs jobs() {
        return new Jobs(session, specs);
    }

    public TaskHistory history(String task) {
        return new TaskHistory(task, session, specs, installation);
    }

    public StatusBoard board() {
        return board;
    }

    public BackgroundRuns runs() {
        return runs;
    }

    /** Has this console take part in scheduling until it is closed, and look after the letters of jobs that do not run. */
    public void startScheduler() {
        scheduler = Scheduler.start(specs, installation);
        Thread masking = new Thread(this::maskLetters, "dead-letter masking");
        masking.setDaemon(true);
        masking.start();
    }

    private void maskLetters() {
        try {
            LetterMasking.run(specs, installation, plugins());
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
