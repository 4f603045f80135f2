package io.duckula.task.capture;

import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.rule.Rules;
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
    private static final int ID_AND_FLAGS_BYTES = 8;
    private static final int CACHE_LIMIT = 16_384;

    private final Rules rules;
    private final Map<ByteBuffer, MappedTable> byContent = new HashMap<>();
    private final Map<Long, MappedTable> byId = new HashMap<>();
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
            if (byContent.size() == CACHE_LIMIT) {
                byContent.clear();
            }
            last = byContent.computeIfAbsent(ByteBuffer.wrap(content), unused -> parse(map, mariaDb));
            lastContent = content;
        }
        byId.put(idOf(map), last);
        return last;
    }

    /** The table of a rows event, or null if no map declared its id. */
    @Nullable
    MappedTable of(Event rows) {
        return byId.get(idOf(rows));
    }

    private MappedTable parse(Event map, boolean mariaDb) {
        byte[] body = Arrays.copyOfRange(map.data(), map.bodyStart(), map.bodyEnd());
        TableName name = TableMap.readName(body, 0, body.length);
        Rule rule = rules.match(name.database(), name.table());
        return new MappedTable(
                name,
                rule == null ? null : new MappedTable.Captured(TableMap.parse(body, 0, body.length, mariaDb), rule));
    }

    private static long idOf(Event event) {
        return event.body().getLong() & ((1L << (8 * ID_BYTES)) - 1);
    }
}
