package io.duckula.task.history;

import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;

/** Reads the compressed forms of a history, and reports their damage with the history's own code and fix. */
final class Gzip {
    private Gzip() {}

    static byte[] unpack(byte[] packed, String what) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw damaged(what, e);
        }
    }

    /** The checksum is at the end, so a reader that streams the content calls this first. */
    static void verify(byte[] packed, String what) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw damaged(what, e);
        }
    }

    static FatalException damaged(String what, IOException cause) {
        return new FatalException(
                BinlogCodes.HISTORY_DAMAGED,
                "Cannot read " + what + ": it is damaged or incomplete (" + cause + ").",
                "Restore ZooKeeper from a backup, or delete the task and create it again from its last position.",
                cause);
    }
}
