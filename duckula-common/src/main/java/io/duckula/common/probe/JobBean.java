package io.duckula.common.probe;

import io.duckula.common.job.LocalStatus;
import java.lang.management.ManagementFactory;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's entry in the JVM's own JMX server, which opens no port unless the JVM is told to. */
final class JobBean implements JobMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(JobBean.class);

    private final WatchedJob job;
    private @Nullable ObjectName registered;
    private boolean withdrawn;

    JobBean(WatchedJob job) {
        this.job = job;
    }

    /** Does nothing after {@link #withdraw}. A job does not need its bean, so a failure is only logged. */
    synchronized void register() {
        try {
            if (!withdrawn) {
                ObjectName name = new ObjectName("io.duckula:type=Job,kind=" + job.kind() + ",id=" + job.id());
                ManagementFactory.getPlatformMBeanServer().registerMBean(this, name);
                registered = name;
            }
        } catch (JMException e) {
            LOG.warn("{}/{} has no JMX bean: {}", job.kind(), job.id(), e.toString());
        }
    }

    synchronized void withdraw() {
        withdrawn = true;
        try {
            if (registered != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
            }
        } catch (JMException e) {
            LOG.debug("The JMX bean {} was already removed.", registered, e);
        }
    }

    @Override
    public String getState() {
        return job.status().phase().label();
    }

    @Override
    public @Nullable String getPosition() {
        return job.status().position();
    }

    @Override
    public @Nullable Long getDelayTime() {
        return job.status().lagMs();
    }

    @Override
    public long getCount() {
        return LocalStatus.changes(job.status().counts());
    }

    @Override
    public long getQueueBytes() {
        return job.status().count("queueBytes");
    }

    @Override
    public long getRetries() {
        return job.status().count("retries");
    }

    @Override
    public @Nullable Integer getDeadLetters() {
        return job.deadLetters();
    }

    @Override
    public @Nullable Integer getDriftWarnings() {
        return job.warnings();
    }

    @Override
    public Map<String, Long> getCounts() {
        return job.status().counts();
    }

    @Override
    public void stop() {
        job.stop();
    }
}
