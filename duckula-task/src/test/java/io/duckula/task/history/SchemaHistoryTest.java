package io.duckula.task.history;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.job.JobStore;
import io.duckula.common.job.LocalJob;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.schema.TableState;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaHistoryTest {
    private static final TableName WIDE = new TableName("d", "wide");
    private static final TableName QUIET = new TableName("d", "quiet");

    private final JobStore store = new LocalJob("test").context().store();
    private final MysqlCatalog catalog = MysqlCatalog.empty(false);
    private final List<ColumnSchema> columns =
            IntStream.range(0, 500).mapToObj(n -> column("c" + n)).toList();
    private long offset;

    private static ColumnSchema column(String name) {
        return new ColumnSchema(name, "int", 0, 0, false, false, "", List.of(), true, false);
    }

    private static StoredPosition place(long offset) {
        return new StoredPosition("server", "binlog.000001", offset, 1, false, "", null, false, offset);
    }

    private TaskState state() {
        return new TaskState(store, Clock.systemUTC());
    }

    private SchemaVersion define(TableName table, int width, int variant) {
        List<ColumnSchema> own = new ArrayList<>(columns.subList(1, width));
        own.add(column("v" + variant));
        catalog.put(table, new TableSchema(own, List.of(), "utf8mb4"));
        return new SchemaVersion(place(++offset), System.currentTimeMillis(), catalog.takeDelta());
    }

    private SchemaVersion first() {
        return new SchemaVersion(place(0), System.currentTimeMillis(), catalog.snapshot());
    }

    @Test
    void whatIsKeptOfAnEarlierPlaceIsNeverWrong() {
        Random random = new Random(7);
        SchemaHistory history = new SchemaHistory();
        history.add(first());
        List<Map<TableName, TableState>> truth = new ArrayList<>(List.of(catalog.entries()));
        for (int step = 0; step < 3000; step++) {
            TableName table = new TableName("d", "t" + random.nextInt(1 + random.nextInt(20)));
            if (random.nextInt(10) == 0) {
                catalog.remove(new TableName("d", "t" + random.nextInt(20)));
            }
            history.add(define(table, random.nextInt(1, 200), random.nextInt(5)));
            truth.add(catalog.entries());
        }

        List<SchemaVersion> kept = history.versions();
        assertThat(kept.size()).isBetween(500, 2000);
        assertThat(history.latest().entries()).isEqualTo(catalog.entries());
        assertThat(SchemaVersion.fold(kept).entries()).isEqualTo(catalog.entries());
        for (long at = kept.get(0).position().offset(); at <= offset; at += 7) {
            StoredPosition place = place(at);
            Map<TableName, TableState> expected = truth.get((int) at);
            Map<TableName, TableState> found = SchemaVersion.fold(kept.stream()
                            .takeWhile(version -> version.position().isAtOrBefore(place))
                            .toList())
                    .entries();
            found.forEach((name, state) -> {
                if (state.equals(SchemaHistory.NOT_KEPT)) {
                    expected.put(name, state);
                }
            });
            assertThat(found.equals(expected)).as("the tables at %s", at).isTrue();
        }
    }

    @Test
    void aHistoryOfAnySizeOpensAndShrinks() {
        List<SchemaVersion> all = new ArrayList<>(List.of(first(), define(QUIET, 2, 0), define(QUIET, 2, 1)));
        IntStream.range(0, 600).forEach(variant -> all.add(define(WIDE, 500, variant % 400)));
        Checkpoint.Segment whole = new SchemaSegments(store).write(all);
        store.write(
                Map.of(Checkpoint.ENTRY, Checkpoint.FORM.write(new Checkpoint(place(offset), "", List.of(whole)))),
                List.of());
        int before = storedBytes();

        TaskState state = state();
        assertThat(state.catalog().entries()).isEqualTo(catalog.entries());
        state.advance(place(offset), "", Stream.empty());

        assertThat(storedBytes()).isLessThan(before / 5);
        assertThat(state().catalog().entries()).isEqualTo(catalog.entries());
        assertThat(requireNonNull(state().catalogAt(place(1))).entry(QUIET))
                .isEqualTo(all.get(1).delta().tables().get(QUIET).orElseThrow());
        assertThat(requireNonNull(state().catalogAt(place(100))).entry(WIDE)).isEqualTo(SchemaHistory.NOT_KEPT);
    }

    @Test
    void aSegmentWithAFlippedBitIsRefusedWholeOrReadAsItWas() {
        byte[] whole = SchemaSegments.pack(List.of(first(), define(QUIET, 3, 0), define(QUIET, 4, 1)));
        List<SchemaVersion> sound = new ArrayList<>();
        SchemaSegments.unpack(whole, sound::add);

        assertThat(sound).hasSize(3);
        for (int bit = 0; bit < whole.length * Byte.SIZE; bit++) {
            byte[] flipped = whole.clone();
            flipped[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            List<SchemaVersion> given = new ArrayList<>();
            try {
                SchemaSegments.unpack(flipped, given::add);
                assertThat(given).isEqualTo(sound);
            } catch (FatalException refused) {
                assertThat(refused.code()).isEqualTo(BinlogCodes.HISTORY_DAMAGED);
                assertThat(given).isEmpty();
            }
        }
    }

    @Test
    void aCheckpointTakesJustItsOwnVersionsAlsoAfterAFailedAttempt(@TempDir Path folder) {
        TaskState state = state();
        state.moveTo(place(0), "", catalog, "first start");
        List<SchemaVersion> all = IntStream.range(0, 300)
                .mapToObj(variant -> define(WIDE, 500, variant))
                .toList();
        try (UnsavedVersions unsaved = new UnsavedVersions(new Scratch(folder))) {
            all.subList(0, 250).forEach(unsaved::add);
            assertThatThrownBy(() -> unsaved.saveUpTo(5, added -> {
                        throw new IllegalStateException("read " + added.toList().size());
                    }))
                    .hasMessage("read 5");
            for (int number : new int[] {3, 3, 200, 250, 300}) {
                if (number == 300) {
                    all.subList(250, 300).forEach(unsaved::add);
                }
                unsaved.saveUpTo(number, added -> state.advance(place(number), "", added));
                assertThat(state().catalog().entry(WIDE))
                        .isEqualTo(
                                all.get(number - 1).delta().tables().get(WIDE).orElseThrow());
            }
        }
    }

    private int storedBytes() {
        return store.names().stream()
                .mapToInt(name -> requireNonNull(store.read(name)).length)
                .sum();
    }
}
