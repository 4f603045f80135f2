package io.duckula.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A receiver that packs itself into a jar, from which it reads its name and its API version. */
public final class PackedReceiver implements ReceiverPlugin {
    static byte[] jar(String name, int apiVersion) throws IOException {
        String ownClass = PackedReceiver.class.getName().replace('.', '/') + ".class";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            jar.putNextEntry(new ZipEntry(ownClass));
            jar.write(resource(ownClass));
            jar.putNextEntry(new ZipEntry("META-INF/services/" + Plugin.class.getName()));
            jar.write(PackedReceiver.class.getName().getBytes(UTF_8));
            jar.putNextEntry(new ZipEntry("name"));
            jar.write(name.getBytes(UTF_8));
            jar.putNextEntry(new ZipEntry("version"));
            jar.write(apiVersion);
        }
        return bytes.toByteArray();
    }

    @Override
    public String name() {
        return new String(resource("name"), UTF_8);
    }

    @Override
    public int apiVersion() {
        return resource("version")[0];
    }

    @Override
    public Payload payload() {
        return Payload.CHANGES;
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        throw new UnsupportedOperationException("It is only ever looked up");
    }

    private static byte[] resource(String name) {
        try (InputStream in = PackedReceiver.class.getClassLoader().getResourceAsStream(name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
