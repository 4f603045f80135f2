package io.duckula.plugin.receiver;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads a keyed target back, so that it can be compared with the source and repaired. One thread calls it, and may do so
 * from within {@link #scan}. Every method throws {@link RetriableException} while the target cannot be reached. Tables
 * carry the rule under which they are written.
 *
 * <p>To find what is missing or wrong, {@link #compare} the source's rows; a {@link Receiver} writes them again. To find
 * orphans, {@link #scan} each {@link #area} once. An entry is an orphan unless, in some table of that area on some instance,
 * the row with its {@link #keyOf key} exists and {@link #isEntryOf has this entry}. Each instance needs an inspector of its
 * own, and these understand each other's entries.
 */
public interface Inspector extends AutoCloseable {
    /**
     * Compares rows with what the target holds at this moment. A row that has no entry by design is equal.
     *
     * @param reads {@link Operation#READ} changes, as a receiver would be given them
     * @return a result for each, in order
     */
    List<Comparison> compare(List<Change> reads);

    /** Names the entries that a table's rows are among. Tables whose entries are mixed, such as shards, get one name. */
    String area(Table table);

    /**
     * For each table in turn, whether its {@link #area} certainly holds nothing, or does not exist yet. A job owns an area that
     * it finds empty, and asks before its first write there, so give false where finding out would take long. A job that
     * loads then compares the area instead.
     */
    default List<Boolean> areEmpty(List<Table> tables) {
        return Collections.nCopies(tables.size(), false);
    }

    /**
     * For each table in turn, a text that changes when its {@link #area} was emptied or made anew, or may have lost writes. It
     * is empty while the area does not exist, and if the target cannot tell. A job asks every few seconds, and repairs the
     * table when a text that was not empty has changed.
     *
     * @throws FatalException to stop the job, if the target goes on losing entries
     */
    default List<String> stamps(List<Table> tables) {
        return Collections.nCopies(tables.size(), "");
    }

    /** Passes on every entry of the table's {@link #area}, in pages of bounded size and in no order. It covers all that was
     * acknowledged before the call; an entry may have changed by the time that it is passed on.
     */
    void scan(Table table, Consumer<List<Entry>> pages);

    /** False if the table's entries cannot be told from other things in the target. A verify then compares only its rows. */
    default boolean canScan(Table table) {
        return true;
    }

    /**
     * As {@link #scan}, for the documents that embed one of some rows. It also covers an index that is being built.
     *
     * @param path the columns that lead from the table to those rows
     * @param keys have only the key's columns
     * @return false if the target cannot be searched by these
     */
    default boolean scanEmbedding(Table table, List<String> path, List<Row> keys, Consumer<List<Entry>> pages) {
        return false;
    }

    /**
     * The row of this table that the entry would stand for, with only the identifying columns present; null if no row of
     * this table can have the entry. No column is present if the key cannot be recovered: leave such an entry alone.
     */
    @Nullable
    Row keyOf(Entry entry, Table table);

    /** Whether this is the place where the row is written, and not, say, a copy that was left under a former parent. */
    boolean isEntryOf(Entry entry, Row row);

    /**
     * Those of these entries from the table's {@link #area} that the target holds at this moment, with their present
     * versions. By default the area is scanned again, so override this if entries can be fetched.
     */
    default List<Entry> stillStored(Table table, List<Entry> entries) {
        Set<String> labels = entries.stream().map(Entry::label).collect(Collectors.toCollection(HashSet::new));
        List<Entry> stored = new ArrayList<>();
        scan(
                table,
                page -> page.stream()
                        .filter(entry -> labels.remove(entry.label()))
                        .forEach(stored::add));
        return stored;
    }

    /**
     * Deletes entries where they were found, except those that now have a higher version. Take the version before the
     * read that proves them orphans. If an entry's row exists, write it again afterwards under the same version or a later
     * one: its right place may be the very one that was emptied.
     *
     * @param version {@link Change#NO_VERSION} deletes whatever is stored
     * @return how many were deleted
     */
    int remove(List<Entry> entries, long version);

    /**
     * Takes the values of columns that are no longer written out of all of the table's entries. A target that replaces an entry whole has nothing to do.
     * The table may have only the columns that place a row.
     */
    default void erase(Table table, List<String> columns) {}

    /** Whether an area can be emptied without a change of its {@linkplain #stamps stamp}. A job then also looks for a row that it has written. While that row is there, it passes over a change in the lines of a stamp after the first, which may also come from an ALTER. */
    default boolean stampsMissEmptying() {
        return false;
    }

    @Override
    void close();

    /** A handle on something that a scan found. Immutable; it stays valid after the scan. */
    interface Entry {
        /** Names the entry in a report. */
        String label();

        /** The version that it had, or {@link Change#NO_VERSION}. */
        long version();
    }
}
