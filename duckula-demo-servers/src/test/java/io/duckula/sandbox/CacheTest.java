package io.duckula.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    @Test
    void fillsAnEntryOnceHoweverManyAsk(@TempDir Path root) {
        AtomicInteger fills = new AtomicInteger();
        Cache.Filler filler = (folder, workspace) ->
                Files.writeString(Files.createDirectory(folder).resolve("file"), "fill " + fills.incrementAndGet());

        List<CompletableFuture<Path>> requests = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> new Cache(root).get("entry", filler), task -> new Thread(task).start()))
                .limit(4)
                .toList();

        assertThat(requests)
                .allSatisfy(
                        request -> assertThat(request.join().resolve("file")).hasContent("fill 1"));
        assertThat(fills).hasValue(1);
    }

    @Test
    void discardsWhatAnInterruptedFillLeft(@TempDir Path root) {
        Cache cache = new Cache(root);
        assertThatThrownBy(() -> cache.get("entry", (folder, workspace) -> {
                    Files.createFile(Files.createDirectory(folder).resolve("half"));
                    throw new IOException("No space left on device");
                }))
                .isInstanceOf(ServerUnavailableException.class)
                .hasMessageContainingAll("No space left", "DUCKULA_SANDBOX_CACHE");

        Path entry = cache.get(
                "entry",
                (folder, workspace) ->
                        Files.createFile(Files.createDirectory(folder).resolve("whole")));

        assertThat(entry.resolve("whole")).exists();
        assertThat(entry.resolve("half")).doesNotExist();
    }
}
