package io.duckula.task.binlog;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spool.Scratch;
import io.duckula.task.connection.ServerVersion;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import java.util.Comparator;
import java.util.List;

/** A sequence of binlog files, on a server or on disk. As a comparator, it orders places in them. */
public abstract sealed class Binlog implements Comparator<FilePosition> permits ServerBinlog, FileBinlog {
    final Scratch scratch;

    Binlog(Scratch scratch) {
        this.scratch = scratch;
    }

    /** Where readers of this log keep what does not fit in the heap. */
    public final Scratch scratch() {
        return scratch;
    }

    /** Where each file ends at this moment, oldest first; there is at least one. */
    public abstract List<FilePosition> fileEnds();

    /** Whether a server is writing this log. */
    public abstract boolean isLive();

    /** The events from a place on, led by the description of its file, up to where the log ends when they get there. */
    abstract EventStream open(FilePosition from);

    /** Where the log ends at this moment. */
    public final FilePosition end() {
        List<FilePosition> ends = fileEnds();
        return ends.get(ends.size() - 1);
    }

    /** The transactions after a position, up to the end of the log. */
    public final GroupReader read(BinlogPosition from) {
        return new GroupReader(open(from.at()), from, this);
    }

    /** The server that wrote the oldest file. */
    public final ServerVersion writer() {
        try (EventStream events = open(startOf(fileEnds().get(0).file()).at())) {
            return FileHeader.version(requireNonNull(events.next()));
        }
    }

    /** The position at the start of a file, from the events that lead it. */
    public final BinlogPosition startOf(String file) {
        try (EventStream events = open(FilePosition.startOf(file))) {
            return FileHeader.read(events);
        }
    }
}
