package io.duckula.format;

import io.duckula.client.Ddl;
import io.duckula.client.Event;
import io.duckula.client.EventColumn;
import io.duckula.client.EventReader;
import io.duckula.client.EventRow;
import io.duckula.client.EventTable;
import io.duckula.client.MalformedMessageException;
import io.duckula.client.SqlType;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages as changes through the client library, so that jobs and applications share one parser per format. The
 * changes have no version, which travels outside the message. Not thread-safe.
 */
public final class ChangeReader {
    private static final int TABLE_LIMIT = 16_384;

    private final String format;
    private final EventReader events;

    /** Equal descriptions give the same instance, which is what a {@link TableCache} downstream relies on. */
    private final Map<EventTable, Table> tables = new HashMap<>();

    public ChangeReader(String format, EventReader events) {
        this.format = format;
        this.events = events;
    }

    /** Does what {@link Serializer#read} describes. A tombstone holds no change. */
    public void read(Message message, Consumer<Change> output) {
        parse(message).forEach(event -> output.accept(change(event)));
    }

    private List<Event> parse(Message message) {
        try {
            return events.read(message.key(), message.value());
        } catch (MalformedMessageException e) {
            throw new BadRowException(
                    FormatCodes.UNREADABLE,
                    "A message cannot be read as " + format + ". " + e.getMessage(),
                    "Set `serializer` to the format that its writer uses.",
                    e);
        }
    }

    private Change change(Event event) {
        Table table = table(event.table());
        Origin origin = Origin.of(event.commitTime().toEpochMilli(), event.position(), event.gtid());
        Ddl ddl = event.ddl();
        if (ddl != null) {
            return Change.ofDdl(table, schemaChange(ddl), origin, Change.NO_VERSION);
        }
        Operation operation = Operation.valueOf(event.operation().name());
        Change change =
                Change.of(operation, row(table, event.before()), row(table, event.after()), origin, Change.NO_VERSION);
        return event.needsLookup() ? change.needingLookup() : change;
    }

    private SchemaChange schemaChange(Ddl ddl) {
        EventTable renamedTo = ddl.renamedTo();
        return SchemaChange.of(
                SchemaChange.Kind.valueOf(ddl.kind().name()), ddl.sql(), renamedTo == null ? null : table(renamedTo));
    }

    private static @Nullable Row row(Table table, @Nullable EventRow image) {
        if (image == null) {
            return null;
        }
        @Nullable String[] values = new String[table.columns().size()];
        BitSet absent = new BitSet();
        for (int i = 0; i < values.length; i++) {
            String name = table.columnName(i);
            if (image.isPresent(name)) {
                values[i] = image.getString(name);
            } else {
                absent.set(i);
            }
        }
        return Row.of(table, values, absent);
    }

    private Table table(EventTable description) {
        if (tables.size() == TABLE_LIMIT) {
            tables.clear();
        }
        return tables.computeIfAbsent(description, ChangeReader::newTable);
    }

    private static Table newTable(EventTable description) {
        List<String> names =
                description.columns().stream().map(EventColumn::name).toList();
        return Table.builder(description.database(), description.name())
                .columns(
                        description.columns().stream().map(ChangeReader::column).toList())
                .key(description.key().stream().map(names::indexOf).toList())
                .zone(description.zone())
                .build();
    }

    /** Another tool's encoding travels as a type in that tool's dialect, which a consumer replaces with its source's. */
    private static Column column(EventColumn column) {
        Column.Builder described = describe(column);
        String[] toolAndForm = column.encoding().split(" ", 2);
        if (toolAndForm.length == 2) {
            described.sqlDialect(toolAndForm[0]).declaredType(toolAndForm[1]);
        }
        return described.build();
    }

    private static Column.Builder describe(EventColumn column) {
        if (column.type() == SqlType.BOOLEAN) {
            return Column.builder(column.name(), ColumnType.VARCHAR).logicalType(LogicalType.BOOLEAN);
        }
        ColumnType type = column.type() == SqlType.UNKNOWN
                ? ColumnType.TEXT
                : ColumnType.valueOf(column.type().name());
        return Column.builder(column.name(), type).unsigned(column.unsigned()).nativeType(column.nativeType());
    }
}
