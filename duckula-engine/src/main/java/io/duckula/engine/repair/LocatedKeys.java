package io.duckula.engine.repair;

import io.duckula.common.pipeline.TargetKeys;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.text.Sha256;
import io.duckula.engine.config.JobTarget;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Names a row's entry by the location that the target gives for its table. Where there is none, a row replaces only itself. */
final class LocatedKeys implements TargetKeys {
    private record Place(String area, List<String> columns) {}

    private record Key(String area, List<Integer> columns) {}

    private final JobTarget target;
    private final ColumnNames names;
    private final Map<TableName, Map<Map<String, String>, Place>> places = new ConcurrentHashMap<>();
    private final TableCache<Key> keys = new TableCache<>(this::keyOf);

    LocatedKeys(ResolvedJob job) {
        this.target = job.target();
        this.names = job.columnNames();
    }

    /** Locates many tables at once, which spares the stream a connection for each. Safe from any thread. */
    List<@Nullable Location> locate(List<Table> given) {
        List<Table> tables = given.stream().map(names::asSent).toList();
        List<@Nullable Location> locations = target.locate(tables);
        for (int index = 0; index < tables.size(); index++) {
            Table table = tables.get(index);
            // Elsewhere than in a log, a table without a location was refused, and may be accepted once it is filtered.
            if (locations.get(index) != null || target.config().isLog(table.rule(), target.plugins())) {
                placesOf(table).put(table.rule().items(), placeOf(table, locations.get(index)));
            }
        }
        return locations;
    }

    @Override
    public void forget(TableName table) {
        places.remove(table);
    }

    @Override
    public @Nullable String of(Row row) {
        Key key = keys.get(row.table());
        if (key.columns.isEmpty()) {
            return null;
        }
        StringBuilder text = new StringBuilder(key.area);
        for (int column : key.columns) {
            String value = row.hasValue(column) ? canonical(row, column) : null;
            text.append('\0')
                    .append(value == null ? -1 : value.length())
                    .append(':')
                    .append(value);
        }
        return text.toString();
    }

    private Key keyOf(Table given) {
        Table table = names.asSent(given);
        Place place = placesOf(table).get(table.rule().items());
        if (place == null || place.columns.stream().anyMatch(name -> table.indexOf(name) < 0)) {
            place = placeOf(table, locate(List.of(table)).get(0));
        }
        return new Key(place.area, place.columns.stream().map(table::indexOf).toList());
    }

    private Map<Map<String, String>, Place> placesOf(Table table) {
        return places.computeIfAbsent(TableName.of(table), unused -> new ConcurrentHashMap<>());
    }

    private static Place placeOf(Table table, @Nullable Location location) {
        return new Place(
                Sha256.hex(location == null ? table.qualifiedName() : location.area(), 8),
                (location == null ? table.key() : location.key())
                        .stream().map(table::columnName).toList());
    }

    /** A key that was read back from a target may be spelt otherwise than the source's, with the same value. */
    private static String canonical(Row row, int column) {
        String text = row.text(column);
        try {
            return switch (row.table().columns().get(column).type()) {
                case DECIMAL, FLOAT, DOUBLE ->
                    new BigDecimal(text).stripTrailingZeros().toString();
                case TIMESTAMP -> Objects.toString(row.instant(column), text);
                case DATETIME, TIME -> text.contains(".") ? text.replaceFirst("\\.?0*$", "") : text;
                default -> text;
            };
        } catch (NumberFormatException masked) {
            return text;
        }
    }
}
