package io.duckula.common.deadletter;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.WithNull;
import org.junit.jupiter.api.Test;

class EncodedDeadLetterTest {
    private static final BadRowException REASON = new BadRowException("It does not fit.", "Change it.");
    private static final Secrets SECRETS = new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32)), Path.of("unused"));
    private static final Table TABLE = Table.builder("shop", "lines")
            .columns(List.of(
                    Column.builder("id", ColumnType.BIGINT)
                            .unsigned(true)
                            .nativeType(8)
                            .build(),
                    Column.builder("parent", ColumnType.VARCHAR).build(),
                    Column.builder("note", ColumnType.TEXT).build()))
            .key(List.of(0))
            .zone(ZoneId.of("Asia/Shanghai"))
            .build();

    @Property(seed = "4", tries = 200)
    void aChangeComesBackAsItWas(
            @ForAll @WithNull(0.2) String parent,
            @ForAll @WithNull(0.2) String note,
            @ForAll boolean lacksNote,
            @ForAll long version) {
        BitSet absent = new BitSet();
        absent.set(2, lacksNote);
        Change change = Change.of(
                Operation.UPDATE,
                Row.of(TABLE, new String[] {"1", note, parent}, absent),
                Row.of(TABLE, "2", parent, note),
                Origin.of(5, "p", "u:7"),
                version);

        Change restored = storeAndRestore(change);

        assertThat(restored.table()).isEqualTo(TABLE);
        assertThat(restored)
                .extracting(Change::operation, Change::origin, Change::version, Change::needsLookup)
                .containsExactly(Operation.UPDATE, change.origin(), version, false);
        assertThat(IntStream.range(0, 3))
                .allMatch(column -> restored.before().sameValue(column, change.before())
                        && restored.after().sameValue(column, change.after()));
    }

    @Test
    void aLargeRowKeepsItsKeyAndItsSmallValues() {
        Change restored = storeAndRestore(insert(TABLE, "订".repeat(20_000), 1));

        assertThat(restored.needsLookup()).isTrue();
        assertThat(restored.row()).hasToString("shop.lines[1, 9]");
    }

    @Test
    void aLargeRowWithoutAKeyCannotBeParked() {
        assertThat(encoded(insert(TABLE.toBuilder().key(List.of()).build(), "x".repeat(50_000), 1)))
                .isEmpty();
    }

    @Test
    void theNameFollowsTheChangeAndNotTheReason() {
        String name = encoded(insert(TABLE, "a", 1)).orElseThrow().name();

        assertThat(EncodedDeadLetter.of(
                                ParkedChange.of(insert(TABLE, "a", 1), null),
                                "id=1",
                                new BadRowException("Other.", "Cure."))
                        .orElseThrow()
                        .name())
                .isEqualTo(name);
        assertThat(encoded(insert(TABLE, "a", 3)).orElseThrow().name()).isNotEqualTo(name);
    }

    @Property(seed = "4", tries = 100)
    void aMessageComesBackAsItWas(
            @ForAll @WithNull(0.2) byte[] key, @ForAll byte[] value, @ForAll byte[] header, @ForAll boolean sealed) {
        Message restored = stored(EncodedDeadLetter.of(
                        Message.of(key, value, Map.of("h", header)),
                        "t/0:1",
                        REASON,
                        parked -> sealed ? parked.sealed(SECRETS) : parked))
                .message()
                .restore(SECRETS);

        assertThat(new Object[] {
                    restored.key(), restored.value(), restored.headers().get("h")
                })
                .isEqualTo(new Object[] {key, value, header});
    }

    private static Change insert(Table table, String note, long version) {
        return Change.of(Operation.INSERT, null, Row.of(table, "1", "9", note), Origin.of(5, "p", ""), version);
    }

    private static Change storeAndRestore(Change change) {
        ParkedChange parked = stored(encoded(change).orElseThrow()).change();
        return parked.restore(parked.table(TABLE.rule()));
    }

    private static DeadLetter stored(EncodedDeadLetter encoded) {
        byte[] bytes = EncodedDeadLetter.STORED.write(encoded.letter());
        assertThat(bytes.length).isLessThanOrEqualTo(EncodedDeadLetter.MAX_BYTES);
        return EncodedDeadLetter.STORED.read(bytes, "a letter");
    }

    private static Optional<EncodedDeadLetter> encoded(Change change) {
        return EncodedDeadLetter.of(ParkedChange.of(change, null), PipelineFailures.key(change.row()), REASON);
    }
}
