package io.duckula.task.ddl;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out the indexes of the table that a statement makes: which stay, what they are called, and in what order. */
final class IndexEditor {
    /** The prefix that the server gives an ordinary index on a POINT. */
    private static final int POINT_BYTES = 25;

    private final TableSchema old;
    private final Clauses clauses;
    private final DdlSession session;
    private final List<ColumnSlot> slots;
    private final List<IndexSchema> indexes = new ArrayList<>();

    /** {@link #result} makes the columns of a primary key NOT NULL in {@code slots}. */
    IndexEditor(TableSchema old, Clauses clauses, DdlSession session, List<ColumnSlot> slots) {
        this.old = old;
        this.clauses = clauses;
        this.session = session;
        this.slots = slots;
    }

    List<IndexSchema> result(String engine, String rowEnd) {
        clauses.droppedIndexes.stream().filter(drop -> !drop.ifExists()).forEach(drop -> checkExisted(drop.name()));
        clauses.renamedIndexes.stream()
                .filter(rename -> !rename.ifExists())
                .forEach(rename -> checkExisted(rename.from()));
        old.indexes().stream()
                .filter(index -> !isDropped(index))
                .map(UniqueKeys::withoutHash)
                .forEach(this::carryOver);
        boolean added = false;
        for (Clauses.IndexClause clause : clauses.indexes) {
            if (!clause.ifNotExists() || !exists(clause.index())) {
                add(clause.index(), rowEnd);
                added = true;
            }
        }
        dropRedundantImplicit();
        for (int position = 0; position < indexes.size(); position++) {
            indexes.set(position, named(indexes.get(position), indexes.subList(0, position)));
        }
        Map<IndexSchema, Integer> ranks = new LinkedHashMap<>();
        for (IndexSchema index : indexes) {
            // A key that is listed before the primary key is ranked while that key's columns may still be NULL.
            if (index.kind() == IndexSchema.Kind.PRIMARY) {
                makeNotNull(index);
            }
            UniqueKeys keys =
                    new UniqueKeys(slots.stream().map(ColumnSlot::column).toList(), session);
            IndexSchema settled = keys.withHashIfNeeded(index, engine);
            ranks.put(settled, keys.rank(settled));
        }
        List<IndexSchema> result = new ArrayList<>(ranks.keySet());
        if (!session.mariaDb() || added || disturbsPrimaryKey()) {
            result.sort(Comparator.comparing(ranks::get));
        }
        return result;
    }

    /** Unless a key is added, MariaDB sorts again only if the key that it uses as primary is no longer fit for that. */
    private boolean disturbsPrimaryKey() {
        if (old.key().isEmpty() || !old.indexes().get(0).columns().equals(old.keyNames())) {
            return false;
        }
        return isDropped(old.indexes().get(0))
                || !old.keyNames().stream()
                        .allMatch(name -> slots.stream()
                                .anyMatch(slot -> slot.formerName().equalsIgnoreCase(name)
                                        && !slot.column().nullable()));
    }

    /** A plain index may go by another name than we think; that matters only if it could have been the key. */
    private void checkExisted(String name) {
        boolean known = old.indexes().stream().anyMatch(index -> index.name().equalsIgnoreCase(name));
        if (!known
                && old.indexes().stream()
                        .anyMatch(index -> index.isUnique() && index.kind() != IndexSchema.Kind.PRIMARY)) {
            throw new DdlException("the table was not known to have an index " + SqlNames.quote(name));
        }
    }

    private boolean isDropped(IndexSchema index) {
        String name = index.name();
        boolean asConstraint = index.isUnique()
                && clauses.droppedConstraints.stream().anyMatch(name::equalsIgnoreCase)
                && old.foreignKeys().stream().noneMatch(key -> key.name().equalsIgnoreCase(name));
        return asConstraint
                || clauses.droppedIndexes.stream().anyMatch(drop -> drop.name().equalsIgnoreCase(name));
    }

    private void carryOver(IndexSchema index) {
        List<IndexSchema.Part> parts = new ArrayList<>();
        for (IndexSchema.Part part : index.parts()) {
            if (part.isExpression()) {
                parts.add(part);
            } else {
                slots.stream()
                        .filter(slot -> slot.formerName().equalsIgnoreCase(part.column()))
                        .findFirst()
                        .ifPresent(slot -> parts.add(partOf(slot.column(), carriedPrefix(part, slot))));
            }
        }
        Optional<String> newName = clauses.renamedIndexes.stream()
                .filter(rename -> rename.from().equalsIgnoreCase(index.name()))
                .map(Clauses.Rename::to)
                .findFirst();
        // An index without parts is one that an undo brought back by name alone.
        if (!parts.isEmpty() || index.parts().isEmpty()) {
            indexes.add(new IndexSchema(
                    newName.orElse(index.name()),
                    index.kind(),
                    parts,
                    index.implicit() && !index.isUnique() && newName.isEmpty()));
        }
    }

    /** The server carries over a part's length, which becomes a prefix where an ENUM, a SET or a dropped column turns into text. */
    private int carriedPrefix(IndexSchema.Part part, ColumnSlot slot) {
        ColumnSchema former = old.columns().get(TableSchema.positionOf(old.columns(), part.column()));
        if (part.prefix() > 0 || (slot.old() != null && (former.labels().isEmpty() || session.mariaDb()))) {
            return part.prefix();
        }
        return (int) (UniqueKeys.bytes(former, 0) / UniqueKeys.bytesPerCharacter(former));
    }

    private boolean exists(IndexSchema index) {
        if (index.kind() == IndexSchema.Kind.PRIMARY) {
            return Stream.concat(old.indexes().stream(), indexes.stream())
                    .anyMatch(other -> other.kind() == IndexSchema.Kind.PRIMARY);
        }
        String name = nameOrFirstColumn(index);
        return Stream.concat(old.indexes().stream(), indexes.stream())
                .anyMatch(other -> nameOrFirstColumn(other).equalsIgnoreCase(name));
    }

    private static String nameOrFirstColumn(IndexSchema index) {
        return index.name().isEmpty() ? index.parts().get(0).column() : index.name();
    }

    private void add(IndexSchema index, String rowEnd) {
        List<IndexSchema.Part> parts = new ArrayList<>();
        for (IndexSchema.Part part : index.parts()) {
            if (part.isExpression()) {
                parts.add(part);
            } else if (!index.isUnique() || !part.column().equalsIgnoreCase(rowEnd)) {
                ColumnSchema column = slots.get(positionOf(part.column())).column();
                int prefix = part.prefix() == 0 && column.dataType().equals("point") ? POINT_BYTES : part.prefix();
                parts.add(partOf(column, index.kind() == IndexSchema.Kind.SPECIAL ? 0 : prefix));
            }
        }
        if (parts.isEmpty()) {
            throw new DdlException("a key has only the end of the period in it");
        }
        indexes.add(index.withParts(parts));
    }

    /** A prefix counts only where it is shorter than the column. */
    private static IndexSchema.Part partOf(ColumnSchema column, int prefix) {
        boolean partial = switch (column.type()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> prefix < column.length();
            case TEXT, BLOB, GEOMETRY -> true;
            default -> false;
        };
        return new IndexSchema.Part(column.name(), partial ? prefix : 0);
    }

    /** Of two indexes, one made for a foreign key gives way if its columns lead the other's. */
    private void dropRedundantImplicit() {
        List<IndexSchema> kept = new ArrayList<>();
        for (IndexSchema index : indexes) {
            IndexSchema rival = kept.stream()
                    .filter(earlier -> serves(earlier, index) || serves(index, earlier))
                    .findFirst()
                    .orElse(null);
            if (rival == null) {
                kept.add(index);
            } else if (rival.implicit()
                    && (!index.implicit()
                            || index.parts().size() >= rival.parts().size())) {
                kept.remove(rival);
                kept.add(index);
            }
        }
        indexes.clear();
        indexes.addAll(kept);
    }

    private static boolean serves(IndexSchema index, IndexSchema implicit) {
        int size = implicit.parts().size();
        return implicit.implicit()
                && index.kind() != IndexSchema.Kind.SPECIAL
                && size <= index.parts().size()
                && index.parts().subList(0, size).equals(implicit.parts());
    }

    private static IndexSchema named(IndexSchema index, List<IndexSchema> earlier) {
        if (index.kind() == IndexSchema.Kind.PRIMARY) {
            return index.withName(IndexSchema.PRIMARY_NAME);
        }
        if (!index.name().isEmpty()) {
            return index;
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.add(IndexSchema.PRIMARY_NAME);
        earlier.forEach(other -> taken.add(other.name()));
        boolean functional = index.parts().get(0).isExpression();
        String stem = functional ? "functional_index" : index.parts().get(0).column();
        String name = stem;
        for (int number = 2; taken.contains(name); number++) {
            name = stem + "_" + number;
        }
        return index.withName(name);
    }

    private void makeNotNull(IndexSchema primaryKey) {
        for (String name : primaryKey.columns()) {
            int position = positionOf(name);
            slots.set(position, slots.get(position).notNull());
        }
    }

    private int positionOf(String column) {
        return IntStream.range(0, slots.size())
                .filter(position -> slots.get(position).column().name().equalsIgnoreCase(column))
                .findFirst()
                .orElseThrow(() -> TableEditor.missing(column));
    }
}
