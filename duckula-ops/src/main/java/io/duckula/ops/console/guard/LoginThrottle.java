package io.duckula.ops.console.guard;

import io.duckula.common.text.Sha256;
import io.duckula.common.text.UserInput;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/**
 * Limits the guessing of passwords at one console. An attempt counts as failed from when it begins, so that many at
 * once gain nothing. The tight limit is on a name at an address, so that a stranger cannot easily lock a user out.
 */
final class LoginThrottle {
    private static final Duration WINDOW = Duration.ofMinutes(5);
    private static final int FOR_NAME_AT_ADDRESS = 5;
    private static final int FOR_ADDRESS = 30;
    private static final int FOR_NAME = 50;
    private static final int MOST_REMEMBERED = 20_000;
    private static final int MOST_NOTED = 10;

    private final InstantSource clock;
    private final Deque<Attempt> attempts = new ArrayDeque<>();

    private final Deque<Attempt> notedRefusals = new ArrayDeque<>();

    private record Attempt(String name, String address, Instant time) {}

    LoginThrottle(InstantSource clock) {
        this.clock = clock;
    }

    /** Counts an attempt, or returns false if there have been too many. */
    synchronized boolean begin(String name, String address) {
        Instant now = clock.instant();
        attempts.removeIf(attempt -> !attempt.time().plus(WINDOW).isAfter(now));
        String key = key(name);
        if (attempts.size() >= MOST_REMEMBERED
                || count(each -> each.name().equals(key) && each.address().equals(address)) >= FOR_NAME_AT_ADDRESS
                || count(each -> each.address().equals(address)) >= FOR_ADDRESS
                || count(each -> each.name().equals(key)) >= FOR_NAME) {
            return false;
        }
        attempts.add(new Attempt(key, address, now));
        return true;
    }

    /**
     * Whether a refusal belongs in the audit log. Refusals cost their sender nothing and must not flood the log, so a
     * minute notes one for each name, and few in all.
     */
    synchronized boolean isWorthNoting(String name) {
        Instant now = clock.instant();
        notedRefusals.removeIf(noted -> noted.time().plus(Duration.ofMinutes(1)).isBefore(now));
        return notedRefusals.size() < MOST_NOTED
                && notedRefusals.stream().noneMatch(noted -> noted.name().equals(name))
                && notedRefusals.add(new Attempt(name, "", now));
    }

    /** Forgets the attempts of one who has shown the right password. */
    synchronized void succeeded(String name, String address) {
        String key = key(name);
        attempts.removeIf(each -> each.name().equals(key) && each.address().equals(address));
    }

    private long count(Predicate<Attempt> which) {
        return attempts.stream().filter(which).count();
    }

    /** All spellings of a name share one count, and a long name takes no more room than a short one. */
    private static String key(String name) {
        return Sha256.hex(UserInput.fold(name));
    }
}
