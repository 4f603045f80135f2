package io.duckula.client;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.duckula.client.protobuf.Duckula2.TableDetails;

/** What the protobuf dialects have in common. */
final class ProtobufParts {
    private ProtobufParts() {}

    static <T> T parse(Parser<T> parser, byte[] value) {
        try {
            return parser.parseFrom(value);
        } catch (InvalidProtocolBufferException e) {
            throw new MalformedMessageException("The message is not in this protobuf dialect: " + e.getMessage(), e);
        }
    }

    static CodedDetails details(TableDetails details) {
        return new CodedDetails(
                details.getKeyColsList(),
                details.getUnsignedColsList(),
                details.getTextColsList(),
                details.getBinaryColsList(),
                details.getTimeZone());
    }
}
