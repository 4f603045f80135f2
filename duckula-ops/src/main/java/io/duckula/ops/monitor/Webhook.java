package io.duckula.ops.monitor;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.duckula.common.DaemonThreads;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts the beginning and the end of each {@link Trouble} to one address. The consoles elect one of them to do so. The
 * address often holds a token, so it is never logged.
 */
public final class Webhook implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);

    private final URI address;
    private final StatusBoard board;
    private final ZooKeeperSession session;
    private final Alerts alerts;
    private final LeaderLatch election;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("webhook"));
    private Instant notBefore = Instant.MIN;
    private boolean failing;

    /** {@code hold} is how long a trouble, or its end, must last before it is told. */
    public Webhook(URI address, Duration hold, StatusBoard board, ZooKeeperSession session) {
        this.address = address;
        this.board = board;
        this.session = session;
        this.alerts = new Alerts(hold);
        this.election = new LeaderLatch(session.client(), session.layout().webhookElection());
    }

    /** Joins the election. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws.
    public void start() {
        session.call("elect the sender of webhooks", () -> {
            election.start();
            return true;
        });
        thread.scheduleWithFixedDelay(this::sendWhatIsDue, 1, 1, TimeUnit.SECONDS);
    }

    private void sendWhatIsDue() {
        if (!board.isCurrent()) {
            return;
        }
        if (!election.hasLeadership()) {
            alerts.forget();
            return;
        }
        for (Alerts.Alert alert : alerts.due(board.jobs(), Instant.now())) {
            if (election.hasLeadership() && Instant.now().isAfter(notBefore) && send(alert)) {
                alerts.delivered(alert);
            }
        }
    }

    private boolean send(Alerts.Alert alert) {
        String refusal;
        try {
            HttpRequest request = HttpRequest.newBuilder(address)
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(body(alert)))
                    .build();
            HttpResponse<InputStream> response = client.send(request, HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
            if (response.statusCode() / 100 == 2) {
                failing = false;
                return true;
            }
            refusal = "status " + response.statusCode();
        } catch (IOException | RuntimeException e) {
            refusal = e.getClass().getSimpleName();
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return false;
        }
        if (!failing) {
            LOG.warn(
                    "The webhook at {} did not take an alert ({}). It is tried again until it does.",
                    address.getHost(),
                    refusal);
        }
        failing = true;
        notBefore = Instant.now().plus(RETRY_PAUSE);
        return false;
    }

    private static String body(Alerts.Alert alert) {
        SpecKey job = alert.subject().job();
        String event = alert.subject().trouble().label();
        String detail = alert.detail();
        return JsonNodeFactory.instance
                .objectNode()
                .put("event", event)
                .put("status", detail == null ? "resolved" : "firing")
                .put("kind", job.kind().label())
                .put("id", job.id())
                .put("time", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("text", "duckula " + job + ": " + event + (detail == null ? " is over." : ". " + detail))
                .toString();
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            if (election.getState() == LeaderLatch.State.STARTED) {
                election.close();
            }
        } catch (IOException e) {
            LOG.debug("The place in the election goes with the session", e);
        }
    }
}
