package io.duckula.task.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.duckula.common.job.LocalJob;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.rule.Rules;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.task.capture.CapturePosition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damages a real binlog file that has no checksums, so that the damage reaches every parser behind them. */
class DamagedFilesIT {
    private static final int TYPE_OFFSET = 4;
    private static final int SIZE_OFFSET = 9;
    private static final int XID_EVENT_BYTES = 27;
    private static final int HEADER_BYTES = 19;
    private static final Set<Integer> MAPS_AND_ROWS = Set.of(19, 23, 24, 25, 30, 31, 32);

    @TempDir
    static Path folder;

    private static byte[] sound;
    private static int lastTransaction;

    @BeforeAll
    static void writeAFile() throws IOException {
        try (MysqlServer mysql =
                MysqlServer.builder().option("--binlog-checksum=NONE").start()) {
            List<String> script = new ArrayList<>(List.of(
                    "CREATE DATABASE d",
                    "USE d",
                    "CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a', 'b'), s VARCHAR(300), j JSON, at DATETIME(3), n DECIMAL(20,4))",
                    "BEGIN",
                    "INSERT INTO t VALUES (1, 'b', '汉', '{\"a\": [1]}', NOW(), 1.5)",
                    "SAVEPOINT s",
                    "UPDATE t SET n = 2",
                    "COMMIT",
                    "XA START 'x'",
                    "INSERT INTO t (id) VALUES (2)",
                    "XA END 'x'",
                    "XA PREPARE 'x'",
                    "XA COMMIT 'x'",
                    "CREATE TABLE twin LIKE t",
                    "INSERT INTO twin (id) VALUES (5)",
                    "ALTER TABLE t ADD z INT FIRST"));
            if (mysql.build() == MysqlBuild.MYSQL_8_4 && mysql.gtid()) {
                script.addAll(List.of(
                        "SET binlog_transaction_compression = ON, gtid_next = 'AUTOMATIC:tag'",
                        "UPDATE t SET s = REPEAT('x', 300)"));
            }
            String file = mysql.position().split(":")[0];
            mysql.execute(script.toArray(String[]::new));
            lastTransaction = Integer.parseInt(mysql.position().split(":")[1]);
            mysql.execute("DELETE FROM d.t");
            sound = Files.readAllBytes(mysql.binlogFolder().resolve(file));
        }
    }

    private static List<String> read(byte[] bytes) throws IOException {
        List<String> changes = new ArrayList<>();
        read(bytes, changes);
        return changes;
    }

    private static void read(byte[] bytes, List<String> changes) throws IOException {
        read(bytes, "*`*`{}", false, changes);
    }

    private static void read(byte[] bytes, String rules, boolean replay, List<String> changes) throws IOException {
        Scratch scratch = new Scratch(folder);
        Path file = Files.write(folder.resolve("binlog.000001"), bytes);
        Selection selection = new Selection(Rules.parse(rules), ZoneOffset.UTC, null, null);
        try (FileSource source = new FileSource(
                List.of(file),
                selection,
                new FileSchemas(null, null, null, scratch),
                replay,
                scratch,
                new LocalJob("test").context())) {
            source.prepare();
            source.run(new ChangeSink<>() {
                @Override
                public void emit(Change change, int sizeBytes) {
                    int columns = change.operation() == Operation.DDL
                            ? 0
                            : change.table().columns().size();
                    List<String> values = IntStream.range(0, columns)
                            .mapToObj(column -> change.row().textOrNull(column))
                            .toList();
                    changes.add(change.operation() + " " + change.table().name() + " " + values + " "
                            + change.origin().position());
                }

                @Override
                public void reached(CapturePosition mark) {}

                @Override
                public void flush() {}

                @Override
                public CapturePosition acknowledged() {
                    return null;
                }
            });
        }
    }

    @Test
    @Timeout(300)
    void randomDamageIsExplainedWithoutAHangOrALargeAllocation() throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(5);
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            byte[] damaged = sound.clone();
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                damaged[random.nextInt(damaged.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(-2, 3));
            }
            long allocated = threads.getCurrentThreadAllocatedBytes();
            try {
                read(damaged);
            } catch (DuckulaException explained) {
                refused++;
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - allocated)
                    .as("bytes allocated in round %s", round)
                    .isLessThan(32 << 20);
        }
        assertThat(refused).isGreaterThan(300);
    }

    @Test
    void aCutAnywhereDeliversWholeTransactionsOnly() throws IOException {
        List<String> all = read(sound);
        for (int length = lastTransaction + 1; length < sound.length; length++) {
            byte[] cut = Arrays.copyOf(sound, length);
            List<String> delivered = new ArrayList<>();
            assertThatThrownBy(() -> read(cut, delivered))
                    .hasMessageContainingAll("binlog.000001", "cut off", "offset");
            assertThat(delivered).isEqualTo(all.subList(0, all.size() - 2));
        }
    }

    @Test
    void aGzippedFileDeliversNothingUnlessItIsWhole() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(sound);
        }
        byte[] whole = packed.toByteArray();
        List<String> all = read(sound);

        assertThat(read(whole)).isEqualTo(all);
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (1 << at % Byte.SIZE);
            List<String> delivered = new ArrayList<>();
            try {
                read(flipped, delivered);
                assertThat(delivered).isEqualTo(all);
            } catch (DuckulaException refused) {
                assertThat(delivered).isEmpty();
                assertThat(refused).hasMessageContaining("binlog.000001");
            }
        }
        assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - 20)))
                .hasMessageContainingAll("binlog.000001", "cut off", "no checksums");
    }

    @Test
    void anEventOfUnknownTypeStopsTheReader() {
        ByteBuffer events = ByteBuffer.wrap(sound.clone()).order(ByteOrder.LITTLE_ENDIAN);
        int rows = lastTransaction;
        while (rows + events.getInt(rows + SIZE_OFFSET) < sound.length - XID_EVENT_BYTES) {
            rows += events.getInt(rows + SIZE_OFFSET);
        }
        events.put(rows + TYPE_OFFSET, (byte) 99);

        assertThatThrownBy(() -> read(events.array()))
                .hasMessageContainingAll("unknown type 99", "binlog.000001:" + lastTransaction);
    }

    /** A server gives out the same ids again after a restart. Here all tables get one. */
    @Test
    void aTableIdThatIsUsedAgainMeansTheTableOfItsLatestMap() throws IOException {
        ByteBuffer events = ByteBuffer.wrap(sound.clone()).order(ByteOrder.LITTLE_ENDIAN);
        Set<Integer> ids = new HashSet<>();
        for (int event = 4; event < sound.length; event += events.getInt(event + SIZE_OFFSET)) {
            if (MAPS_AND_ROWS.contains((int) events.get(event + TYPE_OFFSET))) {
                ids.add(events.getInt(event + HEADER_BYTES));
                events.putInt(event + HEADER_BYTES, 7);
            }
        }

        assertThat(ids).hasSizeGreaterThanOrEqualTo(3);
        assertThat(read(events.array())).isEqualTo(read(sound)).anyMatch(line -> line.startsWith("INSERT twin [5,"));
    }

    @Test
    void unreadableDdlStopsOnlyAReaderOfItsTableAndIsQuoted() throws IOException {
        byte[] unreadable = new String(sound, ISO_8859_1)
                .replace("ADD z INT FIRST", "ODD z INT FIRST")
                .getBytes(ISO_8859_1);
        List<String> ofTwin = new ArrayList<>();

        read(unreadable, "d`twin`{}", true, ofTwin);

        assertThat(ofTwin).last().asString().startsWith("INSERT twin [5,");
        assertThatThrownBy(() -> read(unreadable, "d`t`{}", true, new ArrayList<>()))
                .hasMessageContainingAll("d.t", "ALTER TABLE t ODD z INT FIRST");
    }
}
