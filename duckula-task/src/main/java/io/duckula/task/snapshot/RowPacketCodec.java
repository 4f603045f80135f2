package io.duckula.task.snapshot;

import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.MutableInt;
import org.mariadb.jdbc.plugin.Codec;

/**
 * Has the driver hand over a row as the server sent it, where JDBC's own getters would copy each value. The driver finds
 * this class as a service, and gives each row an array of its own.
 */
public final class RowPacketCodec implements Codec<RowPacketCodec.Packet> {
    /** One value in a row of the text protocol, which has for each value its length and its bytes. */
    @SuppressWarnings("ArrayRecordComponent") // It only carries the array out of the driver.
    record Packet(byte[] bytes, int offset, int length) {}

    /** The current row of a plain statement's result, whose first value must not be NULL. */
    static byte[] packetOf(ResultSet row) throws SQLException {
        return row.getObject(1, Packet.class).bytes();
    }

    /** One value as the server sent it, whatever its type; null for NULL. */
    static byte @Nullable [] valueOf(ResultSet row, int column) throws SQLException {
        Packet value = row.getObject(column, Packet.class);
        return value == null ? null : Arrays.copyOfRange(value.bytes, value.offset, value.offset + value.length);
    }

    @Override
    public String className() {
        return Packet.class.getName();
    }

    @Override
    public boolean canDecode(ColumnDecoder column, Class<?> type) {
        return type == Packet.class;
    }

    @Override
    public Packet decodeText(
            ReadableByteBuf buffer, MutableInt length, ColumnDecoder column, Calendar calendar, Context context) {
        Packet packet = new Packet(buffer.buf(), buffer.pos(), length.get());
        buffer.skip(length.get());
        return packet;
    }

    @Override
    public Packet decodeBinary(
            ReadableByteBuf buffer, MutableInt length, ColumnDecoder column, Calendar calendar, Context context)
            throws SQLDataException {
        throw new SQLDataException("Only rows in the text protocol can be taken whole");
    }

    @Override
    public boolean canEncode(Object value) {
        return false;
    }

    @Override
    public void encodeText(Writer writer, Context context, Packet value, Calendar calendar, Long length) {
        throw notAParameter();
    }

    @Override
    public void encodeBinary(Writer writer, Context context, Packet value, Calendar calendar, Long length) {
        throw notAParameter();
    }

    @Override
    public int getApproximateTextProtocolLength(Packet value, Long length) {
        throw notAParameter();
    }

    @Override
    public int getBinaryEncodeType() {
        throw notAParameter();
    }

    private static UnsupportedOperationException notAParameter() {
        return new UnsupportedOperationException("A row is never sent as a parameter");
    }
}
