package io.duckula.common.deadletter;

import io.duckula.common.JobCodes;
import io.duckula.common.pipeline.BadRows;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.pipeline.Redaction;
import io.duckula.common.zk.BulkRead;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.serializer.Message;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.data.Stat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job's dead letters, a node each. They need no lock: a letter too many is harmless, and one is only removed in the
 * state in which it was read. Safe from any thread.
 */
public final class DeadLetters {
    /** The most that a job keeps. Its processes may pass it by one each. */
    public static final int MAX_LETTERS = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);

    /**
     * A letter as it was read.
     *
     * @param order rises with each letter that is parked
     * @param sequence rises with each letter that is parked, or parked again
     */
    public record Stored(
            String name, int revision, long order, long sequence, long parkedAtMillis, DeadLetter letter) {}

    private final ZooKeeperSession session;
    private final String job;
    private final String command;
    private final String folder;
    private final DeadLetterMasking masking;

    /** {@code kind} is the lower-case name, such as {@code task}. */
    public DeadLetters(ZooKeeperSession session, String kind, String id) {
        this(session, kind, id, DeadLetterMasking.NONE);
    }

    /** For whoever parks letters. */
    public DeadLetters(ZooKeeperSession session, String kind, String id, DeadLetterMasking masking) {
        this.masking = masking;
        this.session = session;
        this.job = kind + "/" + id;
        this.command = "duckula dead-letters " + kind + " " + id;
        this.folder = session.layout().deadLetters(kind, id);
    }

    /** Does what {@link BadRows#park} describes. */
    public void park(Change change, BadRowException reason) {
        Optional<EncodedDeadLetter> encoded = change.operation() == Operation.DDL
                ? Optional.empty()
                : EncodedDeadLetter.of(masking.of(change), PipelineFailures.key(change.row()), reason);
        store(
                encoded.orElseThrow(() -> new BadRowException(
                        JobCodes.DEAD_LETTER_NOT_STORED,
                        reason.problem() + " It cannot be parked: a dead letter holds a row of up to "
                                + EncodedDeadLetter.MAX_BYTES + " bytes, or else the row's key.",
                        reason.cure(),
                        reason)),
                reason);
    }

    /** Parks as {@link #park} does, but leaves out a row that has a letter now. A replay of that reads the row again anyway. */
    public BadRows forRowsReadAgain() {
        Set<List<String>> parked = list().stream()
                .map(Stored::letter)
                .filter(letter -> !letter.key().isEmpty())
                .map(letter -> List.of(letter.table(), letter.key()))
                .collect(Collectors.toSet());
        return (change, reason) -> {
            if (!parked.contains(List.of(change.table().qualifiedName(), PipelineFailures.key(change.row())))) {
                park(change, reason);
            }
        };
    }

    /** Parks a message that cannot be read, and fails as {@link BadRows#park} does. */
    public void park(Message message, String position, BadRowException reason) {
        store(EncodedDeadLetter.of(message, position, reason, masking::of), reason);
    }

    private void store(EncodedDeadLetter encoded, BadRowException reason) {
        DeadLetter letter = encoded.letter();
        String path = ZKPaths.makePath(folder, encoded.name());
        session.call("park a dead letter of " + job, () -> {
            Stat all = session.client().checkExists().forPath(folder);
            if (all != null
                    && all.getNumChildren() >= MAX_LETTERS
                    && session.client().checkExists().forPath(path) == null) {
                throw new BadRowException(
                        JobCodes.DEAD_LETTER_NOT_STORED,
                        reason.problem() + " It cannot be parked, because the job has " + MAX_LETTERS
                                + " dead letters.",
                        reason.cure() + " Then make room with '" + command + " --replay' or --discard.",
                        reason);
            }
            return session.client()
                    .create()
                    .orSetData()
                    .creatingParentsIfNeeded()
                    .forPath(path, EncodedDeadLetter.STORED.write(letter));
        });
        LOG.warn(
                "{} parked a dead letter: {} ({}) at {}. {}",
                job,
                letter.table().isEmpty() ? "a record" : letter.table(),
                letter.key(),
                letter.position(),
                reason.code().label(reason.problem()));
    }

    /** Every letter, oldest first. */
    public List<Stored> list() {
        return BulkRead.withStats(
                        session,
                        session.children(folder).stream()
                                .map(name -> ZKPaths.makePath(folder, name))
                                .toList())
                .values()
                .stream()
                .map(this::decode)
                .sorted(Comparator.comparingLong(Stored::order))
                .toList();
    }

    private Stored decode(CuratorEvent node) {
        String name = ZKPaths.getNodeFromPath(node.getPath());
        Stat stat = node.getStat();
        return new Stored(
                name,
                stat.getVersion(),
                stat.getCzxid(),
                stat.getMzxid(),
                stat.getMtime(),
                EncodedDeadLetter.STORED.read(node.getData(), "the dead letter " + name + " of " + job));
    }

    /** Brings the letters that are stored under today's filters, which also migrates those of 4.0.0. */
    public void maskStored() {
        for (Stored stored : list()) {
            DeadLetter masked = mask(stored.letter());
            if (!masked.equals(stored.letter())) {
                // A letter that the job has parked again meanwhile is masked already.
                session.compareAndSet(
                        "mask a dead letter of " + job,
                        ZKPaths.makePath(folder, stored.name()),
                        stored.revision(),
                        EncodedDeadLetter.STORED.write(masked));
            }
        }
    }

    private DeadLetter mask(DeadLetter letter) {
        ParkedChange change = letter.change();
        ParkedMessage message = letter.message();
        return new DeadLetter(
                letter.table(),
                letter.key(),
                letter.position(),
                letter.code() == null && change != null
                        ? Redaction.of(letter.reason(), change.restore(change.table(Rule.of(Map.of()))))
                        : letter.reason(),
                letter.parkedAt(),
                change == null ? null : masking.of(change),
                message == null ? null : masking.of(message),
                Objects.requireNonNullElse(letter.code(), JobCodes.BAD_ROW.toString()));
    }

    /** Removes a letter and returns true, unless the job has parked it again since it was read. */
    public boolean remove(Stored stored) {
        return session.delete(
                "remove a dead letter of " + job, ZKPaths.makePath(folder, stored.name()), stored.revision());
    }
}
