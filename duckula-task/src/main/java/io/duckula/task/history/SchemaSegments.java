package io.duckula.task.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.job.JobStore;
import io.duckula.common.zk.StoredJson;
import io.duckula.task.history.Checkpoint.Segment;
import io.duckula.task.schema.CatalogCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/**
 * Stores runs of schema versions. A segment never changes and counts only once a checkpoint names it, so it may take
 * several writes, and a crash between them leaves nothing but litter.
 */
record SchemaSegments(JobStore store) {
    private static final String WHAT = "a task's schema history";
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);
    private static final int PART_BYTES = 512 * 1024;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TokenFilter DEFINITIONS = new JsonPointerBasedFilter("/deltas/" + CatalogCodec.SCHEMAS);
    private static final TokenFilter WITHOUT_DEFINITIONS = new TokenFilter() {
        @Override
        public TokenFilter includeProperty(String name) {
            return name.equals("deltas") ? new JsonPointerBasedFilter("/deltas") : INCLUDE_ALL;
        }
    };

    record Stored(List<Stamp> versions, JsonNode deltas) {}

    record Stamp(@JsonProperty("place") StoredPosition position, long recordedMillis) {}

    /** The stored form of some versions. */
    static byte[] pack(List<SchemaVersion> versions) {
        return FORM.pack(new Stored(
                versions.stream()
                        .map(version -> new Stamp(version.position(), version.recordedMillis()))
                        .toList(),
                CatalogCodec.encodeForWriting(
                        versions.stream().map(SchemaVersion::delta).toList())));
    }

    /** Hands out the versions one at a time. It parses the bytes twice, so that it never holds all definitions at once. */
    static void unpack(byte[] packed, Consumer<SchemaVersion> out) {
        Gzip.verify(packed, WHAT);
        try (JsonParser outline = parser(packed, WITHOUT_DEFINITIONS, TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH);
                JsonParser definitions = parser(packed, DEFINITIONS, TokenFilter.Inclusion.ONLY_INCLUDE_ALL)) {
            Stored stored = FORM.read(JSON.writeValueAsBytes(JSON.readTree(outline)), WHAT);
            Iterator<Stamp> stamps = stored.versions.iterator();
            CatalogCodec.decode(
                    stored.deltas, JSON.readerFor(JsonNode.class).readValues(inArray(definitions)), delta -> {
                        Stamp stamp = stamps.next();
                        out.accept(new SchemaVersion(stamp.position, stamp.recordedMillis, delta));
                    });
        } catch (IOException e) {
            throw Gzip.damaged(WHAT, e);
        }
    }

    private static JsonParser parser(byte[] packed, TokenFilter filter, TokenFilter.Inclusion inclusion)
            throws IOException {
        return new FilteringParserDelegate(
                JSON.createParser(new GZIPInputStream(new ByteArrayInputStream(packed))), filter, inclusion, true);
    }

    /** Moves to the first element of the array that comes next. */
    private static JsonParser inArray(JsonParser parser) throws IOException {
        parser.nextToken();
        parser.clearCurrentToken();
        return parser;
    }

    Segment write(List<SchemaVersion> versions) {
        byte[] packed = pack(versions);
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

    SchemaHistory read(List<Segment> segments) {
        SchemaHistory history = new SchemaHistory();
        for (Segment segment : segments) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            segment.entries().stream().map(store::read).filter(Objects::nonNull).forEach(packed::writeBytes);
            unpack(packed.toByteArray(), history::add);
        }
        return history;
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
