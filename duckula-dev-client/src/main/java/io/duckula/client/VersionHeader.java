package io.duckula.client;

import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka header that orders the changes of a row. A consumer that ignores a version below the one it holds for that
 * row, and accepts an equal one, ends up right whatever is sent twice.
 */
public final class VersionHeader {
    /** The header's name. Its value is a positive number in decimal ASCII digits. */
    public static final String NAME = "duckula.version";

    private VersionHeader() {}

    /**
     * Returns the version in a header's value; empty for null, which stands for a record without the header.
     *
     * @throws MalformedMessageException if the value is no positive 63-bit number
     */
    public static OptionalLong parse(byte @Nullable [] value) {
        if (value == null) {
            return OptionalLong.empty();
        }
        String problem = "The header " + NAME + " is not a positive number.";
        try {
            long version = Long.parseLong(new String(value, StandardCharsets.US_ASCII));
            if (version <= 0) {
                throw new MalformedMessageException(problem);
            }
            return OptionalLong.of(version);
        } catch (NumberFormatException e) {
            throw new MalformedMessageException(problem, e);
        }
    }
}
