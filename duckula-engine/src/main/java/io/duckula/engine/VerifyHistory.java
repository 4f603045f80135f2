package io.duckula.engine;

import io.duckula.common.job.StoredJob;
import io.duckula.common.request.RequestResult;
import io.duckula.common.spec.Kind;
import io.duckula.common.zk.NodeReader;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.dump.verify.Difference;
import io.duckula.plugin.DuckulaException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The results of a dump's latest verifies and repairs, whoever ran them. While the last shows differences, the dump has a warning. */
public final class VerifyHistory {
    /** The key of that warning. */
    public static final String WARNING = "verify";

    private static final int MOST_KEPT = 10;
    private static final int MOST_LINES = 40;
    private static final int LONGEST_LINE = 500;
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);

    private final ZooKeeperSession session;
    private final String dump;
    private final String path;

    /**
     * One result.
     *
     * @param at when it ended, as an ISO instant
     * @param counts by the label of each kind of difference
     * @param remaining how many of those are not repaired
     * @param sample some of the differences, and the notes
     */
    public record Result(
            String at, boolean repair, long rows, Map<String, Long> counts, long remaining, List<String> sample) {
        static Result of(RequestResult outcome, boolean repair) {
            RequestResult.Comparison comparison = Objects.requireNonNull(outcome.comparison());
            return new Result(
                    Instant.now().toString(),
                    repair,
                    comparison.rows(),
                    comparison.counts(),
                    comparison.remaining(),
                    Stream.concat(
                                    comparison.sample().stream().limit(MOST_LINES),
                                    outcome.lines().stream().limit(MOST_LINES))
                            .map(line -> line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line)
                            .toList());
        }

        /** The differences that are certain and not repaired. */
        public long differing() {
            return repair ? remaining : remaining - counts.getOrDefault(Difference.Kind.UNDECIDED.label(), 0L);
        }
    }

    record Stored(List<Result> results) {}

    public VerifyHistory(ZooKeeperSession session, String dump) {
        this.session = session;
        this.dump = dump;
        this.path = session.layout().job(Kind.DUMP.label(), dump) + "/verifications";
    }

    /** Newest first. */
    public List<Result> list() {
        return list(session);
    }

    /** As {@link #list()}, from a copy of the nodes. */
    public List<Result> list(NodeReader nodes) {
        return decode(nodes.read(path));
    }

    private List<Result> decode(byte @Nullable [] data) {
        return data == null || data.length == 0
                ? List.of()
                : FORM.read(data, "the verify results of dump/" + dump).results();
    }

    /** A result that cannot be stored is still worth returning, so this only warns. */
    void add(Result result) {
        try {
            if (session.read(session.layout().spec(Kind.DUMP.label(), dump)) != null) {
                session.ensure(path);
                session.update(
                        "store the verify result of dump/" + dump,
                        path,
                        stored -> FORM.write(new Stored(Stream.concat(Stream.of(result), decode(stored).stream())
                                .limit(MOST_KEPT)
                                .toList())));
            }
            announce(result);
        } catch (DuckulaException e) {
            LoggerFactory.getLogger(VerifyHistory.class).warn("{}", e.getMessage());
        }
    }

    /** Nobody reads the output of a scheduled verify. One that leaves entries undecided proves nothing either way. */
    private void announce(Result result) {
        StoredJob job = new StoredJob(session, Kind.DUMP.label(), dump);
        if (result.differing() > 0) {
            job.warn(
                    WARNING,
                    "Differences at the last verify: " + result.differing() + ".",
                    "Run `duckula verify " + dump + " --repair`.");
        } else if (result.remaining() == 0) {
            job.clearWarnings(WARNING);
        }
    }
}
