package io.duckula.engine.repair;

import io.duckula.common.job.LocalJob;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.ForwardingInspector;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares the messages that a target holds by their rows, since a message also tells when and how its row was last changed. */
public final class MessageInspector extends ForwardingInspector {
    private final Serializer format;

    private MessageInspector(Inspector target, Serializer format) {
        super(target);
        this.format = format;
    }

    /** The inspector for a job, which may write messages or legacy values. */
    public static Inspector around(Inspector plain, ResolvedJob job) {
        Inspector target = job.config().legacyValues() ? new LegacyKeyInspector(plain) : plain;
        SerializerChoice choice = SerializerChoice.sentTo(
                job.target().plugin().payload(), job.config().serializer());
        return choice == null
                ? target
                : new MessageInspector(
                        target,
                        job.engine()
                                .plugins()
                                .serializer(choice.name())
                                .create(choice.options(), new LocalJob(job.key().id()).context()));
    }

    @Override
    public List<Comparison> compare(List<Change> reads) {
        List<Comparison> found = target.compare(reads);
        return IntStream.range(0, reads.size())
                .mapToObj(index -> judge(reads.get(index), found.get(index)))
                .toList();
    }

    /** The source's row goes through the format too, so that what the format cannot express is no difference. */
    private Comparison judge(Change read, Comparison found) {
        Message stored = found.message();
        List<Message> written = new ArrayList<>();
        if (stored != null) {
            format.write(read, written::add);
        }
        Map<String, Optional<String>> expected =
                written.isEmpty() ? Map.of() : valuesIn(written.get(written.size() - 1));
        if (stored == null || expected.isEmpty()) {
            return found;
        }
        Map<String, Optional<String>> held = valuesIn(stored);
        return Comparison.found(
                        Stream.concat(expected.keySet().stream(), held.keySet().stream())
                                .distinct()
                                .filter(name -> !Objects.equals(expected.get(name), held.get(name)))
                                .toList(),
                        found.storedVersion())
                .at(found.entry())
                .holding(() -> {
                    Map<String, String> values = new LinkedHashMap<>();
                    held.forEach((name, value) -> value.ifPresent(text -> values.put(name, text)));
                    return values;
                });
    }

    /** Empty if the message cannot be read, or has no row. */
    private Map<String, Optional<String>> valuesIn(Message message) {
        Map<String, Optional<String>> values = new LinkedHashMap<>();
        try {
            format.read(Message.of(null, message.value(), Map.of()), change -> {
                Row row = change.after();
                for (int column = 0;
                        row != null && column < row.table().columns().size();
                        column++) {
                    values.put(row.table().columnName(column), Optional.ofNullable(row.textOrNull(column)));
                }
            });
        } catch (FatalException | BadRowException unreadable) {
            values.clear();
        }
        return values;
    }
}
