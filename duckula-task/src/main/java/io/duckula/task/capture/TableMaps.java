package io.duckula.task.capture;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import io.duckula.task.binlog.Event;
import io.duckula.task.rows.TableMap;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Knows which table each rows event belongs to. Maps are cached by their content, since servers give a table new ids and
 * reuse old ones; an id counts only within the transaction whose map declared it.
 */
final class TableMaps {
    private static final int ID_BYTES = 6;
    static final int ID_AND_FLAGS_BYTES = 8;
    private static final int STATEMENT_END_FLAG = 1;
    private static final int MOST_IDS_KEPT = 1024;

    /** The cache is counted in columns, and a table counts as this many more. */
    private static final int TABLE_WEIGHT = 8;

    private static final long CACHE_WEIGHT = Runtime.getRuntime().maxMemory() / 1024;

    private final Rules rules;
    private final Map<ByteBuffer, MappedTable> byContent = new HashMap<>();
    private final Map<Long, MappedTable> byId = new HashMap<>();
    private final Map<TableName, MappedTable> byName = new HashMap<>();
    private long weight;
    private boolean statementEnded;
    private byte[] lastContent = {};
    private @Nullable MappedTable last;

    TableMaps(Rules rules) {
        this.rules = rules;
    }

    void forgetIds() {
        byId.clear();
    }

    MappedTable declare(Event map, boolean mariaDb) {
        int start = map.bodyStart() + ID_AND_FLAGS_BYTES;
        if (last == null || !Arrays.equals(lastContent, 0, lastContent.length, map.data(), start, map.bodyEnd())) {
            byte[] content = Arrays.copyOfRange(map.data(), start, map.bodyEnd());
            MappedTable known = byContent.get(ByteBuffer.wrap(content));
            last = known != null ? known : keep(parse(map, ByteBuffer.wrap(content), mariaDb));
            lastContent = content;
        }
        // A server that opens a table again gives it a new id, and each statement declares its tables anew.
        if (statementEnded && byId.size() > MOST_IDS_KEPT) {
            byId.clear();
        }
        statementEnded = false;
        byId.put(idOf(map), last);
        return last;
    }

    /** A table's new map replaces its old one, which DDL has outdated. */
    private MappedTable keep(MappedTable table) {
        if (weight > CACHE_WEIGHT) {
            byContent.clear();
            byName.clear();
            weight = 0;
        }
        MappedTable outdated = byName.put(table.name, table);
        if (outdated != null) {
            byContent.remove(outdated.content);
            weight -= weightOf(outdated);
        }
        byContent.put(table.content, table);
        weight += weightOf(table);
        return table;
    }

    private static int weightOf(MappedTable table) {
        return TABLE_WEIGHT
                + (table.captured == null
                        ? table.content.capacity() / 256
                        : table.captured.map().columnCount());
    }

    /** The table of a rows event, or null if no map declared its id. */
    @Nullable
    MappedTable of(Event rows) {
        statementEnded = (rows.data()[rows.bodyStart() + ID_BYTES] & STATEMENT_END_FLAG) != 0;
        return byId.get(idOf(rows));
    }

    private MappedTable parse(Event map, ByteBuffer content, boolean mariaDb) {
        byte[] body = Arrays.copyOfRange(map.data(), map.bodyStart(), map.bodyEnd());
        TableName name = TableMap.readName(body, 0, body.length);
        Rule rule = rules.match(name);
        return new MappedTable(
                name,
                content,
                mariaDb,
                rule == null ? null : new MappedTable.Captured(TableMap.parse(body, 0, body.length, mariaDb), rule));
    }

    private static long idOf(Event event) {
        return event.body().getLong() & ((1L << (8 * ID_BYTES)) - 1);
    }
}
