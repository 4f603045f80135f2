package io.duckula.testkit;

import io.duckula.plugin.Fence;
import io.duckula.plugin.RetriableException;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;

/** The fence of one of several owners that follow each other in one JVM. */
record TestFence(Succession succession, long epoch) implements Fence {
    /** What ZooKeeper would know of the job. */
    static final class Succession {
        private final String job =
                "duckula-test-" + Long.toString(System.nanoTime() & Long.MAX_VALUE, Character.MAX_RADIX);
        private final NavigableMap<Long, String> sessions = new ConcurrentSkipListMap<>();
        private final AtomicLong latest = new AtomicLong();

        TestFence next() {
            return new TestFence(this, latest.incrementAndGet());
        }
    }

    @Override
    public String job() {
        return succession.job;
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public void confirm() {
        if (succession.latest.get() != epoch) {
            throw new RetriableException("The job has a later owner.", "Write through that one.");
        }
    }

    @Override
    public long establish(Sessions sessions) {
        String name = sessions.register(job() + "-" + epoch);
        confirm();
        succession.sessions.put(epoch, name);
        sessions.end(List.copyOf(succession.sessions.headMap(epoch).values()));
        return epoch;
    }
}
