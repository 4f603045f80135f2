package io.duckula.common.probe;

import io.duckula.common.DaemonThreads;
import io.duckula.common.job.JobHost;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a hosted job over HTTP and JMX, until closed. */
public final class Probes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Probes.class);

    private final @Nullable ProbeServer server;
    private final JobBean bean;

    private Probes(@Nullable ProbeServer server, JobBean bean) {
        this.server = server;
        this.bean = bean;
    }

    /**
     * Starts to serve.
     *
     * @param address null for JMX alone
     * @throws FatalException if the address cannot be listened on
     */
    public static Probes open(
            String kind, String id, JobHost host, ZooKeeperSession session, @Nullable ProbeAddress address) {
        WatchedJob job = new WatchedJob(kind, id, host, session);
        ProbeServer server = address == null ? null : new ProbeServer(address, job);
        if (server != null) {
            LOG.info("{}/{} serves /live, /ready and /metrics at {}", kind, id, server.url());
        }
        JobBean bean = new JobBean(job);
        // The JVM is slow to set up its JMX server, and a job that takes over should not wait for that.
        DaemonThreads.start("JMX registration", bean::register);
        return new Probes(server, bean);
    }

    /** As {@code http://HOST:PORT}; null if HTTP is off. */
    public @Nullable String url() {
        return server == null ? null : server.url();
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
        bean.withdraw();
    }
}
