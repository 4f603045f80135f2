package io.duckula.task.history;

import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Compresses stored forms. */
final class Gzip {
    private Gzip() {}

    static byte[] pack(byte[] plain) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(plain);
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        return packed.toByteArray();
    }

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
