package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.plugin.FatalException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A stored form: one JSON object whose first member is {@code format}. Readers skip members that they do not know, so
 * raise the format only for a change that an older release must not overlook. Null members are left out.
 *
 * @param type a record, or {@link ObjectNode}
 * @param format the format that is written, and the latest that is read
 */
public record StoredJson<T>(Class<T> type, int format) {
    private static final String FORMAT = "format";
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    /** The value as UTF-8. */
    public byte[] write(T value) {
        ObjectNode members = MAPPER.valueToTree(value);
        ObjectNode stored = MAPPER.createObjectNode().put(FORMAT, format);
        return stored.setAll(members).toString().getBytes(UTF_8);
    }

    /**
     * The value that was written.
     *
     * @param what names the node in errors, such as "the checkpoint of task/users"
     * @throws FatalException if the bytes are damaged
     * @throws LaterFormatException if they are in a later format
     */
    public T read(byte[] bytes, String what) {
        try {
            JsonNode stored = MAPPER.readTree(bytes);
            if (!(stored instanceof ObjectNode members) || !stored.path(FORMAT).isInt()) {
                throw damaged(what, null);
            }
            int found = members.remove(FORMAT).intValue();
            if (found > format) {
                throw new LaterFormatException(what, found, format);
            }
            return MAPPER.treeToValue(members, type);
        } catch (IOException e) {
            throw damaged(what, e);
        }
    }

    /** As {@link #write}, compressed with gzip. */
    public byte[] pack(T value) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(write(value));
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return packed.toByteArray();
    }

    /** As {@link #read}, for what {@link #pack} gave. */
    public T unpack(byte[] packed, String what) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return read(in.readAllBytes(), what);
        } catch (IOException e) {
            throw damaged(what, e);
        }
    }

    private static FatalException damaged(String what, @Nullable IOException cause) {
        return new FatalException(
                ZooKeeperCodes.DAMAGED,
                "Cannot read " + what + ": it is damaged, or another program wrote it.",
                "Check the ZooKeeper root path, or restore the node from a backup.",
                cause);
    }
}
