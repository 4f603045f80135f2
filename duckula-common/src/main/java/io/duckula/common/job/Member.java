package io.duckula.common.job;

import io.duckula.common.zk.StoredJson;
import org.jspecify.annotations.Nullable;

/**
 * The content of the lock node of a process that shares a job with others: a {@link Contender}, and its own report, which
 * thereby goes when the process does.
 */
record Member(
        String host,
        long pid,
        String command,
        @Nullable String http,
        @Nullable Report report) {
    private static final StoredJson<Member> STORED = new StoredJson<>(Member.class, 1);

    static Member read(byte[] data, JobNodes nodes) {
        return STORED.read(data, "the lock of " + nodes.name());
    }

    static Member of(Contender contender, Report report) {
        return new Member(contender.host(), contender.pid(), contender.command(), contender.http(), report);
    }

    byte[] toBytes() {
        return STORED.write(this);
    }
}
