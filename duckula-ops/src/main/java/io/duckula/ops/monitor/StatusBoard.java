package io.duckula.ops.monitor;

import io.duckula.common.DaemonThreads;
import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.source.Retention;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.NodeReader;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.Engine;
import io.duckula.engine.VerifyHistory;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.JobPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every job at a glance, renewed each second by a thread of its own. Reading it never waits for ZooKeeper; while that is
 * down, it stays as it was. Safe from any thread.
 */
public final class StatusBoard implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatusBoard.class);

    private static final int RETENTION_SECONDS = 15;

    private final Engine engine;
    private final SpecStore specs;
    private final ZooKeeperSession session;
    private final Fleet fleet;
    private final Duration allowedLag;
    private final JobMirror mirror;
    private final Map<SpecKey, RateHistory> histories = new ConcurrentHashMap<>();
    private final ScheduledExecutorService thread =
            Executors.newScheduledThreadPool(2, DaemonThreads.named("status board"));

    private volatile Map<SpecKey, JobEndpoints> endpointsByJob = Map.of();
    private volatile Map<SpecKey, Retention> retention = Map.of();
    private volatile @Nullable List<JobSummary> jobs;
    private int specsVersion = -1;
    private String lastFailure = "";

    /** A task or consumer that is more than {@code allowedLag} behind counts as troubled. */
    public StatusBoard(Engine engine, Fleet fleet, Duration allowedLag) {
        this.engine = engine;
        this.specs = engine.specs();
        this.session = specs.session();
        this.fleet = fleet;
        this.allowedLag = allowedLag;
        this.mirror = new JobMirror(session);
    }

    /** Begins to renew the board. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws.
    public void start() {
        thread.scheduleWithFixedDelay(this::tryToRenew, 0, 1, TimeUnit.SECONDS);
        thread.scheduleWithFixedDelay(this::askSources, 0, RETENTION_SECONDS, TimeUnit.SECONDS);
    }

    /** A stopped task cannot report what its source keeps for it. This has a thread of its own, since a source may be slow to answer. */
    private void askSources() {
        try {
            retention = engine.retention();
        } catch (RuntimeException e) {
            LOG.debug("The sources could not be asked what they keep", e);
        }
    }

    /** False for the first moments, when {@link #jobs} is empty although there may be jobs. */
    public boolean isLoaded() {
        return jobs != null;
    }

    /** Whether the board shows the present. */
    public boolean isCurrent() {
        return isLoaded() && session.isConnected();
    }

    /** Most urgent first. */
    public List<JobSummary> jobs() {
        return Objects.requireNonNullElse(jobs, List.of());
    }

    /**
     * One job as ZooKeeper has it now, so that a page shows what was just done to it.
     *
     * @throws InvalidInputException if there is no such job
     */
    public JobSummary read(SpecKey job) {
        JobPlan plan = fleet.plan(job);
        JobEndpoints endpoints = endpointsByJob.get(job);
        if (endpoints == null) {
            Map<SpecKey, SpecDocument> documents = specs.snapshot().documents();
            endpoints = documents.containsKey(job) ? JobEndpoints.of(job, documents) : JobEndpoints.NONE;
        }
        return summarise(job, endpoints, plan, session);
    }

    /** The log that its source keeps for each task that has a slot, as of a few seconds ago. */
    public Map<SpecKey, Retention> retention() {
        return retention;
    }

    public RateHistory history(SpecKey job) {
        return histories.getOrDefault(job, new RateHistory());
    }

    private void tryToRenew() {
        try {
            if (mirror.isWatching() && session.isConnected()) {
                renew();
                lastFailure = "";
            }
        } catch (RetriableException outage) {
            LOG.debug("The status board waits for ZooKeeper", outage);
        } catch (RuntimeException e) {
            if (!e.toString().equals(lastFailure) && !thread.isShutdown()) {
                LOG.warn("The overview is out of date: {}", e.toString(), e);
            }
            lastFailure = e.toString();
        }
    }

    private void renew() {
        int version = specs.version();
        if (version != specsVersion) {
            endpointsByJob = readEndpoints();
            histories.keySet().retainAll(endpointsByJob.keySet());
            specsVersion = version;
        }
        Map<SpecKey, JobPlan> plans = fleet.plans();
        long now = System.currentTimeMillis();
        List<JobSummary> renewed = new ArrayList<>();
        endpointsByJob.forEach((job, endpoints) -> {
            JobSummary summary = summarise(job, endpoints, plans.getOrDefault(job, JobPlan.NONE), mirror);
            histories.computeIfAbsent(job, unused -> new RateHistory()).record(now, summary.status());
            renewed.add(summary);
        });
        renewed.sort(JobSummary.BY_URGENCY);
        jobs = List.copyOf(renewed);
    }

    /** One damaged spec must not hide the other jobs. */
    private Map<SpecKey, JobEndpoints> readEndpoints() {
        Map<SpecKey, SpecDocument> documents = new HashMap<>();
        Map<SpecKey, JobEndpoints> read = new HashMap<>();
        specs.jobs().forEach(job -> {
            try {
                Optional.ofNullable(specs.find(job)).ifPresent(document -> documents.put(job, document));
            } catch (FatalException damaged) {
                read.put(job, JobEndpoints.NONE);
            }
        });
        documents.keySet().forEach(job -> read.put(job, JobEndpoints.of(job, documents)));
        return Map.copyOf(read);
    }

    private JobSummary summarise(SpecKey job, JobEndpoints endpoints, JobPlan plan, NodeReader nodes) {
        JobStatus status;
        long differing = 0;
        try {
            status = new StoredJob(session, job.kind().label(), job.id()).status(nodes);
            if (job.kind() == Kind.DUMP) {
                List<VerifyHistory.Result> results = new VerifyHistory(session, job.id()).list(nodes);
                // The warning goes with whatever has made the target equal since.
                boolean open = status.warnings().stream()
                        .anyMatch(warning -> warning.key().equals(VerifyHistory.WARNING));
                differing = results.isEmpty() || !open ? 0 : results.get(0).differing();
            }
        } catch (FatalException unreadable) {
            status = JobStatus.unknown(job.kind().label(), job.id(), unreadable);
        }
        Double rate = status.state().isLive() ? history(job).rate() : null;
        return JobSummary.of(job, endpoints, status, plan, rate, differing, retention.get(job), allowedLag);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        mirror.close();
    }
}
