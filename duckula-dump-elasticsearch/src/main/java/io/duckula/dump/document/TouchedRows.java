package io.duckula.dump.document;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows that some changes have touched, by their place in documents. It keeps only their keys. */
final class TouchedRows {
    /** How a root is written. A later one covers the earlier ones. */
    enum Need {
        INSERT,
        /** Only what it embeds has changed. */
        REWRITE,
        /** Its own row has changed, so it may no longer pass the filters. */
        UPDATE,
        /** Besides, the change has not told where it was. */
        RELOCATE
    }

    /** Root rows, by their exact keys. */
    final Map<DocumentPart, Map<List<String>, Need>> roots = new LinkedHashMap<>();

    /** Rows whose documents the source can tell. */
    final Map<DocumentPart, Set<List<String>>> linked = new LinkedHashMap<>();

    /** Rows that documents may hold to which the source no longer leads. */
    final Map<DocumentPart, Set<List<String>>> unlinked = new LinkedHashMap<>();

    /** Parts of which a change has told too little to find anything. */
    final Set<DocumentPart> untraced = new LinkedHashSet<>();

    private final boolean logsCascades;

    TouchedRows(boolean logsCascades) {
        this.logsCascades = logsCascades;
    }

    boolean isEmpty() {
        return roots.isEmpty() && linked.isEmpty() && unlinked.isEmpty() && untraced.isEmpty();
    }

    int size() {
        int size = 0;
        for (Map<DocumentPart, Set<List<String>>> byPart : List.of(linked, unlinked)) {
            for (Set<List<String>> keys : byPart.values()) {
                size += keys.size();
            }
        }
        for (Map<List<String>, Need> keys : roots.values()) {
            size += keys.size();
        }
        return size;
    }

    void addRoot(DocumentPart root, List<String> key, Need need) {
        roots.computeIfAbsent(root, unused -> new LinkedHashMap<>())
                .merge(key, need, (one, other) -> one.compareTo(other) > 0 ? one : other);
    }

    /** Notes a change of an embedded row, whose columns have the source's names. */
    void add(DocumentPart part, Change change) {
        Row before = change.before();
        Row after = change.after();
        if (isIdle(part, change)) {
            return;
        }
        List<Integer> key = Keys.positionsIn(change.table(), part.key());
        // Without an old image, only the columns of the key are known to have stayed.
        Row old = before == null && change.operation() == Operation.UPDATE ? after : before;
        if (!part.isList()) {
            add(linked, part, old, key);
            add(linked, part, after, key);
            if (old != null
                    && !logsCascades
                    && (after == null || !Keys.arePresent(old, key) || differ(old, after, key))) {
                add(unlinked, part, old, key);
            }
        } else {
            addListed(part, change, old, key);
        }
    }

    private void addListed(DocumentPart part, Change change, @Nullable Row old, List<Integer> key) {
        List<Integer> foreignKey = Keys.positionsIn(change.table(), part.embed().foreignKey());
        Row after = change.after();
        if (after != null) {
            boolean tells = Keys.arePresent(after, foreignKey);
            add(linked, tells ? part.above() : part, after, tells ? foreignKey : key);
        }
        if (old != null
                && Keys.arePresent(old, foreignKey)
                && (change.before() != null || change.table().key().containsAll(foreignKey))) {
            add(linked, part.above(), old, foreignKey);
        } else if (old != null && part.embed().isLink()) {
            untraced.add(part);
        } else if (old != null) {
            add(unlinked, part, old, key);
        }
    }

    private void add(
            Map<DocumentPart, Set<List<String>>> byPart, DocumentPart part, @Nullable Row row, List<Integer> columns) {
        if (row != null && (columns.isEmpty() || !Keys.arePresent(row, columns))) {
            untraced.add(part);
        } else if (row != null) {
            Optional.ofNullable(Keys.of(row, columns))
                    .ifPresent(key -> byPart.computeIfAbsent(part, unused -> new LinkedHashSet<>())
                            .add(key));
        }
    }

    /** Whether an update has left every column as it was that a document uses. A value that the new image lacks has not changed. */
    private static boolean isIdle(DocumentPart part, Change change) {
        Row before = change.before();
        Row after = change.after();
        if (before == null || after == null || change.needsLookup()) {
            return false;
        }
        Set<String> used = part.request().columns();
        Table table = after.table();
        for (int column = 0; column < table.columns().size(); column++) {
            if (after.isPresent(column)
                    && (used.isEmpty()
                            || table.key().contains(column)
                            || used.contains(table.columnName(column).toLowerCase(Locale.ROOT)))
                    && !before.sameValue(column, after)) {
                return false;
            }
        }
        return true;
    }

    static boolean differ(Row before, Row after, List<Integer> columns) {
        return columns.stream()
                .anyMatch(column -> column >= 0
                        && before.isPresent(column)
                        && after.isPresent(column)
                        && !before.sameValue(column, after));
    }
}
