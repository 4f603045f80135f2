package io.duckula.bench.peer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.GtidEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a careful user of the connector would write: its own decoding, then Jackson's streaming generator into a large
 * buffer, for the lines that {@code duckula tail} prints. It is told the table's columns, and tracks no schema.
 */
public final class StockConnector {
    private static final List<SerializedString> COLUMNS = Stream.of(
                    "id user_id order_no quantity amount status buyer address attrs remark created_at updated_at"
                            .split(" ", -1))
            .map(SerializedString::new)
            .toList();
    private static final int STATUS = 5;
    private static final int ATTRS = 8;
    private static final int REMARK = 9;
    private static final int CREATED_AT = 10;
    private static final int UPDATED_AT = 11;
    private static final List<String> STATUSES = List.of("", "created", "paid", "shipped", "done", "cancelled");
    private static final DateTimeFormatter MILLISECONDS = utc("uuuu-MM-dd HH:mm:ss.SSS");
    private static final DateTimeFormatter SECONDS = utc("uuuu-MM-dd HH:mm:ss");

    private final JsonGenerator json;
    private TableMapEventData table = new TableMapEventData();
    private long timestamp = -1;
    private String time = "";
    private String position = "";
    private String gtid = "";

    private StockConnector(JsonGenerator json) {
        this.json = json;
    }

    public static void main(String[] arguments) throws IOException {
        EventDeserializer deserializer = new EventDeserializer();
        deserializer.setCompatibilityMode(EventDeserializer.CompatibilityMode.DATE_AND_TIME_AS_LONG);
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        try (JsonGenerator json = new JsonFactory().createGenerator(out).setRootValueSeparator(null)) {
            new BacklogClient(arguments, deserializer).drain(new StockConnector(json)::handle);
        }
        BacklogClient.awaitDismissal();
    }

    private void handle(Event event, String file) throws IOException {
        EventData data = event.getData();
        if (data instanceof GtidEventData transaction) {
            gtid = transaction.getMySqlGtid().toString();
            noteOrigin(event.getHeader(), file);
        } else if (data instanceof TableMapEventData map) {
            table = map;
        } else if (data instanceof WriteRowsEventData inserts) {
            for (Serializable[] row : inserts.getRows()) {
                writeLine("insert", null, row);
            }
        } else if (data instanceof UpdateRowsEventData updates) {
            for (Map.Entry<Serializable[], Serializable[]> row : updates.getRows()) {
                writeLine("update", row.getKey(), row.getValue());
            }
        } else if (data instanceof DeleteRowsEventData deletes) {
            for (Serializable[] row : deletes.getRows()) {
                writeLine("delete", row, null);
            }
        }
    }

    private void noteOrigin(EventHeaderV4 header, String file) {
        position = file + ":" + header.getPosition();
        if (header.getTimestamp() != timestamp) {
            timestamp = header.getTimestamp();
            time = Instant.ofEpochMilli(timestamp).toString();
        }
    }

    private void writeLine(String operation, Serializable @Nullable [] before, Serializable @Nullable [] after)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("op", operation);
        json.writeStringField("db", table.getDatabase());
        json.writeStringField("table", table.getTable());
        json.writeArrayFieldStart("key");
        json.writeString(COLUMNS.get(0));
        json.writeEndArray();
        writeImage("before", before);
        writeImage("after", after);
        json.writeStringField("time", time);
        json.writeStringField("position", position);
        json.writeStringField("gtid", gtid);
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private void writeImage(String name, Serializable @Nullable [] row) throws IOException {
        json.writeFieldName(name);
        if (row == null) {
            json.writeNull();
            return;
        }
        json.writeStartObject();
        for (int column = 0; column < row.length; column++) {
            json.writeFieldName(COLUMNS.get(column));
            if (row[column] == null) {
                json.writeNull();
            } else {
                writeValue(column, row[column]);
            }
        }
        json.writeEndObject();
    }

    private void writeValue(int column, Serializable value) throws IOException {
        switch (column) {
            case STATUS -> json.writeString(STATUSES.get((Integer) value));
            case ATTRS -> json.writeString(JsonBinary.parseAsString((byte[]) value));
            case REMARK -> json.writeUTF8String((byte[]) value, 0, ((byte[]) value).length);
            case CREATED_AT -> json.writeString(MILLISECONDS.format(Instant.ofEpochMilli((Long) value)));
            case UPDATED_AT -> json.writeString(SECONDS.format(Instant.ofEpochMilli((Long) value)));
            default -> {
                if (value instanceof BigDecimal decimal) {
                    json.writeString(decimal.toPlainString());
                } else if (value instanceof Number number) {
                    json.writeNumber(number.longValue());
                } else {
                    json.writeString((String) value);
                }
            }
        }
    }

    private static DateTimeFormatter utc(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
    }
}
