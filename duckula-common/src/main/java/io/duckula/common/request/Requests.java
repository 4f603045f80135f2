package io.duckula.common.request;

import io.duckula.common.StoredValue;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's requests: those that are open, oldest first, and the latest that have ended. Anyone may add or cancel one. Safe from
 * any thread.
 */
public final class Requests {
    private static final int MOST_OPEN = 50;
    private static final int MOST_ENDED = 20;
    private static final int MOST_BYTES = 800_000;
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);

    record Stored(List<Request> requests) {}

    private final String job;
    private final StoredValue open;
    private final StoredValue ended;

    public Requests(String job, StoredValue open, StoredValue ended) {
        this.job = job;
        this.open = open;
        this.ended = ended;
    }

    /** The requests in the value of either node. */
    public static List<Request> decode(byte @Nullable [] stored, String job) {
        return stored == null
                ? List.of()
                : FORM.read(stored, "the requests of " + job).requests();
    }

    public List<Request> open() {
        return decode(open.read(), job);
    }

    /** Newest first. */
    public List<Request> ended() {
        return decode(ended.read(), job);
    }

    /** The request, open or ended; null if it is no longer known. */
    public @Nullable Request find(String id) {
        // A request is added to the ended ones before it leaves the open ones, so in this order it is never missed.
        return named(open(), id).or(() -> named(ended(), id)).orElse(null);
    }

    /**
     * Stores a request, or has one that still waits take it in.
     *
     * @throws InvalidInputException if somebody asks for one more than there is room for
     */
    public void add(Request request) {
        change(open, list -> {
            if (named(list, request.id()).isPresent()) {
                return list;
            }
            Optional<Request> absorbing =
                    list.stream().filter(earlier -> earlier.canAbsorb(request)).findFirst();
            if (absorbing.isPresent()) {
                return replace(list, absorbing.get().absorbing(request));
            }
            List<Request> more =
                    Stream.concat(list.stream(), Stream.of(request)).toList();
            if (!request.automatic()
                    && (list.size() >= MOST_OPEN || FORM.write(new Stored(more)).length > MOST_BYTES / 2)) {
                throw new InvalidInputException(
                        job + " has " + list.size() + " open requests, and no room for this one.",
                        "Wait for them, cancel some with `duckula requests`, or name fewer tables.");
            }
            return more;
        });
    }

    /** Marks a request as begun, so that it takes in no later cause, and returns it as it then is; null if it has ended. */
    public @Nullable Request begin(String id) {
        return advance(id, before -> Objects.requireNonNullElse(before, RequestProgress.START));
    }

    /** Returns false if the request has ended, as by a cancellation. */
    public boolean save(String id, RequestProgress progress) {
        return advance(id, before -> progress) != null;
    }

    private @Nullable Request advance(String id, UnaryOperator<@Nullable RequestProgress> step) {
        AtomicReference<@Nullable Request> advanced = new AtomicReference<>();
        change(open, list -> {
            Request now = named(list, id)
                    .map(found -> found.with(step.apply(found.progress()), null))
                    .orElse(null);
            advanced.set(now);
            return now == null ? list : replace(list, now);
        });
        return advanced.get();
    }

    /** Ends an open request, and returns it; null if there is none. */
    public @Nullable Request cancel(String id, Instant now) {
        Request found = named(open(), id).orElse(null);
        if (found != null) {
            end(found, RequestResult.cancelled(now));
        }
        return found;
    }

    /** The first result that is stored stays. A request that has taken in a further cause since it was read stays open. */
    public void end(Request request, RequestResult result) {
        Request last = request.with(null, result);
        change(
                ended,
                list -> named(list, request.id()).isPresent()
                        ? list
                        : trimmed(Stream.concat(Stream.of(last), list.stream())));
        change(
                open,
                list -> list.stream()
                        .filter(each ->
                                !each.id().equals(request.id()) || !each.scope().equals(request.scope()))
                        .toList());
    }

    private static List<Request> trimmed(Stream<Request> newestFirst) {
        List<Request> kept = newestFirst.limit(MOST_ENDED).toList();
        while (kept.size() > 1 && FORM.write(new Stored(kept)).length > MOST_BYTES) {
            kept = kept.subList(0, kept.size() - 1);
        }
        return kept;
    }

    private void change(StoredValue node, UnaryOperator<List<Request>> edit) {
        node.update(stored -> {
            List<Request> before = decode(stored, job);
            List<Request> after = edit.apply(before);
            return after.equals(before) ? null : FORM.write(new Stored(after));
        });
    }

    private static Optional<Request> named(List<Request> requests, String id) {
        return requests.stream().filter(request -> request.id().equals(id)).findFirst();
    }

    private static List<Request> replace(List<Request> requests, Request changed) {
        return requests.stream()
                .map(each -> each.id().equals(changed.id()) ? changed : each)
                .toList();
    }

    /** The open ones, and then those that have ended. */
    public List<Request> all() {
        return Stream.concat(open().stream(), ended().stream()).toList();
    }
}
