package io.duckula.engine.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
    private static final Map<String, String> NODES = Map.of(
            "specs/middleware/cache", "{\"format\":1,\"type\":\"redis\"}",
            "specs/task/orders", "{\"format\":1,\"instance\":\"shop\",\"target\":\"cache\"}",
            "jobs/task/orders/state", "binlog.000041:1234");

    @TempDir
    Path folder;

    @Test
    void aDamagedFileGivesNoNodeAtAll() throws IOException {
        Path file = folder.resolve("duckula.backup");
        BackupFile.write(file, out -> NODES.forEach((path, data) -> out.accept(path, data.getBytes(UTF_8))));
        byte[] whole = Files.readAllBytes(file);

        assertThat(isRefused(whole)).isFalse();
        for (int at = 0; at < whole.length; at++) {
            assertThat(isRefused(Arrays.copyOf(whole, at))).isTrue();
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                byte[] flipped = whole.clone();
                flipped[at] ^= (byte) (1 << bit);
                isRefused(flipped);
            }
        }
    }

    /** Some bits, such as those of gzip's timestamp, change no content. The file must then give every node as it was. */
    private boolean isRefused(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("copy"), bytes);
        Map<String, String> given = new HashMap<>();
        try {
            BackupFile.read(file, (path, data) -> given.put(path, new String(data, UTF_8)));
            assertThat(given).isEqualTo(NODES);
            return false;
        } catch (InvalidInputException refused) {
            assertThat(refused).hasMessageContaining("damaged");
            assertThat(given).isEmpty();
            return true;
        }
    }
}
