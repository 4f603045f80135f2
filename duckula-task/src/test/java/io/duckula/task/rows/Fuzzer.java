package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.task.schema.TableSchema;
import java.util.Arrays;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Damages events at random, and requires that reading them either works or fails in the one declared way. */
final class Fuzzer {
    private static final int[] EDGE_BYTES = {0, 1, 0x7F, 0x80, 0xFB, 0xFC, 0xFD, 0xFE, 0xFF};

    private final Random random;

    Fuzzer(long seed) {
        random = new Random(seed);
    }

    /** Returns how many of the damaged events were rejected. */
    int damage(LoggedRows event, @Nullable TableSchema tracked, int tries) {
        RowsDecoder intact = event.compile(tracked);
        int rejected = 0;
        for (int i = 0; i < tries; i++) {
            try {
                if (i % 4 == 0) {
                    LoggedRows damaged =
                            new LoggedRows(mutate(event.map()), event.type(), event.body(), event.mariaDb());
                    read(damaged.compile(random.nextBoolean() ? tracked : null), event.type(), event.body());
                } else {
                    read(intact, event.type(), mutate(event.body()));
                }
            } catch (MalformedEventException | SchemaMismatchException expected) {
                rejected++;
            }
        }
        return rejected;
    }

    private byte[] mutate(byte[] original) {
        byte[] bytes =
                Arrays.copyOf(original, random.nextInt(8) == 0 ? random.nextInt(original.length) : original.length);
        for (int left = random.nextInt(1, 4); left > 0 && bytes.length > 0; left--) {
            int at = random.nextInt(bytes.length);
            bytes[at] = (byte)
                    switch (random.nextInt(3)) {
                        case 0 -> EDGE_BYTES[random.nextInt(EDGE_BYTES.length)];
                        case 1 -> bytes[at] ^ (1 << random.nextInt(8));
                        default -> random.nextInt();
                    };
        }
        return bytes;
    }

    private static void read(RowsDecoder decoder, int type, byte[] body) {
        decoder.decode(type, body, 0, body.length, (operation, before, after, size) -> {
            read(before);
            read(after);
        });
    }

    private static void read(@Nullable Row row) {
        ByteSink sink = new ByteSink();
        for (int column = 0; row != null && column < row.table().columns().size(); column++) {
            if (row.hasValue(column)) {
                row.writeText(column, sink);
                row.instant(column);
                sink.writeByte(' ');
            }
        }
        assertThat(Arrays.equals(sink.toByteArray(), sink.toString().getBytes(UTF_8)))
                .as("valid UTF-8")
                .isTrue();
    }
}
