package io.duckula.ops.console;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers a request with a file to save. */
public final class Attachment {
    private static final Logger LOG = LoggerFactory.getLogger(Attachment.class);

    private Attachment() {}

    /** Sends the whole file, and closes it. The length is stated, so that the client notices a transfer cut short. */
    public static void send(FileChannel file, String name, HttpServletResponse response) throws IOException {
        try (file;
                InputStream content = Channels.newInputStream(file.position(0))) {
            response.setContentType("application/octet-stream");
            response.setContentLengthLong(file.size());
            response.setHeader(
                    "Content-Disposition", "attachment; filename=\"" + name.replaceAll("[^\\w.-]", "_") + "\"");
            content.transferTo(response.getOutputStream());
            response.flushBuffer();
        } catch (IOException e) {
            if (!response.isCommitted()) {
                throw e;
            }
            LOG.debug("The download of {} was cut short", name, e);
        }
    }
}
