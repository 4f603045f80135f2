package io.duckula.bench.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.Plugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Packs the classes that must run inside duckula, which lets a plugin see nothing but its own jars. */
public final class PluginJar {
    private PluginJar() {}

    /** Adds {@link OutletPlugin} to a folder of plugins. */
    public static void installOutlet(Path plugins) throws IOException {
        try (JarOutputStream jar = create(plugins)) {
            add(jar, OutletPlugin.class, Outlet.class, Destination.class, StandardOutput.class);
            jar.putNextEntry(new JarEntry("META-INF/services/" + Plugin.class.getName()));
            jar.write(OutletPlugin.class.getName().getBytes(UTF_8));
        }
    }

    /** Adds {@link AcknowledgementStamper} to the folder of the Kafka plugin. */
    public static void installStamper(Path kafkaPlugin) throws IOException {
        try (JarOutputStream jar = create(kafkaPlugin)) {
            add(jar, AcknowledgementStamper.class);
        }
    }

    private static JarOutputStream create(Path folder) throws IOException {
        Files.createDirectories(folder);
        JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve("bench.jar")));
        add(jar, Assignment.class, Stamps.class);
        return jar;
    }

    private static void add(JarOutputStream jar, Class<?>... types) throws IOException {
        for (Class<?> type : types) {
            for (Class<?> member : type.getNestMembers()) {
                String file = member.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new JarEntry(file));
                try (InputStream code = requireNonNull(member.getResourceAsStream("/" + file))) {
                    code.transferTo(jar);
                }
            }
        }
    }
}
