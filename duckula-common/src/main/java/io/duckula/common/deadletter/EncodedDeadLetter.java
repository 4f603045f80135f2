package io.duckula.common.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.text.MessageLimits;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.serializer.Message;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A dead letter that is ready to be stored.
 *
 * @param name follows from what is parked, so that a log that is read again gives no second letter
 */
record EncodedDeadLetter(String name, DeadLetter letter) {
    static final int MAX_BYTES = 32 << 10;
    static final StoredJson<DeadLetter> STORED = new StoredJson<>(DeadLetter.class, 2);

    private static final int LONGEST_REASON = 2000;
    private static final int LONGEST_KEY = 200;
    private static final int LONGEST_POSITION = 2000;

    /** Empty for a row that is too large to keep whole and has no key that fits. */
    static Optional<EncodedDeadLetter> of(ParkedChange change, String key, BadRowException reason) {
        Function<ParkedChange, DeadLetter> letter =
                kept -> letter(kept.database() + "." + kept.table(), key, kept.position(), reason, kept, null);
        // Huge values go first, so that they are never copied. The name is taken before the reason's length has a say.
        ParkedChange bounded = change;
        while (characters(bounded) > MAX_BYTES && bounded.smaller().isPresent()) {
            bounded = bounded.smaller().get();
        }
        String name = name(bounded.identity());
        Optional<ParkedChange> kept = Optional.of(bounded);
        while (kept.isPresent() && !fits(letter.apply(kept.get()))) {
            kept = kept.get().smaller();
        }
        return kept.filter(ParkedChange::canBeReplayed)
                .map(fitting -> new EncodedDeadLetter(name, letter.apply(fitting)));
    }

    /** A message that is too large leaves only its key and position. */
    static EncodedDeadLetter of(
            Message message, String position, BadRowException reason, UnaryOperator<ParkedMessage> conceal) {
        String key = message.key() == null ? "" : new String(message.key(), UTF_8);
        if (message.value() == null || message.value().length < MAX_BYTES) {
            DeadLetter whole = letter("", key, position, reason, null, conceal.apply(ParkedMessage.of(message)));
            if (fits(whole)) {
                return new EncodedDeadLetter(name(position), whole);
            }
        }
        return new EncodedDeadLetter(name(position), letter("", key, position, reason, null, null));
    }

    private static long characters(ParkedChange change) {
        return change.cells().stream().mapToLong(ParkedChange.Cell::characters).sum();
    }

    private static DeadLetter letter(
            String table,
            String key,
            String position,
            BadRowException reason,
            @Nullable ParkedChange change,
            @Nullable ParkedMessage message) {
        return new DeadLetter(
                table,
                MessageLimits.shorten(key, LONGEST_KEY),
                MessageLimits.shorten(position, LONGEST_POSITION),
                MessageLimits.shorten(reason.problem() + " " + reason.cure(), LONGEST_REASON),
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                change,
                message,
                PipelineFailures.codeOf(reason).toString());
    }

    private static boolean fits(DeadLetter letter) {
        return STORED.write(letter).length <= MAX_BYTES;
    }

    private static String name(String identity) {
        return UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString();
    }
}
