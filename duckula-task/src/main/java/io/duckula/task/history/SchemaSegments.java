package io.duckula.task.history;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.common.job.JobStore;
import io.duckula.common.mysql.schema.CatalogCodec;
import io.duckula.common.mysql.schema.CatalogDelta;
import io.duckula.common.zk.StoredJson;
import io.duckula.task.history.Checkpoint.Segment;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * Stores runs of schema versions. A segment never changes and counts only once a checkpoint names it, so it may take
 * several writes, and a crash between them leaves nothing but litter.
 */
final class SchemaSegments {
    private static final String WHAT = "a task's schema history";
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);
    private static final int PART_BYTES = 512 * 1024;

    record Stored(List<Stamp> versions, JsonNode deltas) {}

    record Stamp(Place place, long recordedMillis) {}

    private final JobStore store;

    SchemaSegments(JobStore store) {
        this.store = store;
    }

    Segment write(List<SchemaVersion> versions) {
        byte[] packed = Gzip.pack(FORM.write(new Stored(
                versions.stream()
                        .map(version -> new Stamp(version.place(), version.recordedMillis()))
                        .toList(),
                CatalogCodec.encode(versions.stream().map(SchemaVersion::delta).toList()))));
        Segment segment = new Segment(
                Long.toHexString(ThreadLocalRandom.current().nextLong()), (packed.length - 1) / PART_BYTES + 1);
        int offset = 0;
        for (String entry : segment.entries()) {
            int end = Math.min(packed.length, offset + PART_BYTES);
            store.write(Map.of(entry, Arrays.copyOfRange(packed, offset, end)), List.of());
            offset = end;
        }
        return segment;
    }

    List<SchemaVersion> read(List<Segment> segments) {
        List<SchemaVersion> versions = new ArrayList<>();
        for (Segment segment : segments) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            segment.entries().stream().map(store::read).filter(Objects::nonNull).forEach(packed::writeBytes);
            Stored stored = FORM.read(Gzip.unpack(packed.toByteArray(), WHAT), WHAT);
            Iterator<CatalogDelta> deltas = CatalogCodec.decode(stored.deltas).iterator();
            stored.versions.forEach(
                    stamp -> versions.add(new SchemaVersion(stamp.place, stamp.recordedMillis, deltas.next())));
        }
        return versions;
    }

    void deleteAllBut(List<Segment> kept) {
        Set<String> needed =
                kept.stream().flatMap(segment -> segment.entries().stream()).collect(Collectors.toSet());
        List<String> litter = store.names().stream()
                .filter(name -> name.startsWith(Segment.ENTRY_PREFIX) && !needed.contains(name))
                .toList();
        if (!litter.isEmpty()) {
            store.write(Map.of(), litter);
        }
    }
}
