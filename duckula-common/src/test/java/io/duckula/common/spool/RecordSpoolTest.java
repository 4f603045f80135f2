package io.duckula.common.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordSpoolTest {
    @TempDir
    Path folder;

    @Test
    void behavesAsAListAcrossMemoryAndDisk() {
        Random random = new Random(1);
        List<ByteBuffer> expected = new ArrayList<>();
        List<Long> starts = new ArrayList<>();
        try (RecordSpool spool = new RecordSpool(new Scratch(folder))) {
            for (int round = 0; round < 40; round++) {
                for (int added = 0; added < 100; added++) {
                    byte[] record =
                            new byte[random.nextInt(random.nextInt(50) == 0 ? 400_000 : random.nextInt(9000) + 1)];
                    random.nextBytes(record);
                    starts.add(spool.end());
                    spool.add(record);
                    expected.add(ByteBuffer.wrap(record));
                }
                int kept = Math.max(0, expected.size() - 1 - random.nextInt(random.nextBoolean() ? 10 : 300));
                spool.cutBackTo(starts.get(kept));
                starts.subList(kept, starts.size()).clear();
                expected.subList(kept, expected.size()).clear();

                List<ByteBuffer> backwards = contents(spool.newestFirst());
                Collections.reverse(backwards);
                assertThat(backwards).isEqualTo(expected);
                assertThat(contents(spool.from(0))).isEqualTo(expected);
                assertThat(spool.memoryBytes()).isLessThan(400_000);
            }
        }
    }

    @Test
    void aShortSpoolNeedsNoDisk() {
        try (RecordSpool spool = new RecordSpool(new Scratch(folder.resolve("unused")))) {
            spool.add(new byte[1000]);
        }
        assertThat(folder).isEmptyDirectory();
    }

    private static List<ByteBuffer> contents(Stream<RecordSpool.Entry> entries) {
        return new ArrayList<>(
                entries.map(entry -> ByteBuffer.wrap(entry.bytes())).toList());
    }
}
