package io.duckula.dump.repair;

import io.duckula.common.request.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Spaces out the repairs that nobody has asked for, so that a cause which keeps coming costs the source a bounded share. */
public final class Pacing {
    /** The repairs of one kind of cause work for at most one part in this many of the time. */
    public static final int PARTS = 5;

    private final Map<String, Instant> notBefore = new ConcurrentHashMap<>();

    public boolean isDue(Request request, Instant now) {
        return !request.automatic() || !now.isBefore(notBefore.getOrDefault(request.cause(), Instant.MIN));
    }

    /** Says that a request has just worked for this long. */
    public void worked(Request request, Duration length, Instant now) {
        notBefore.put(request.cause(), now.plus(length.multipliedBy(PARTS - 1)));
    }
}
