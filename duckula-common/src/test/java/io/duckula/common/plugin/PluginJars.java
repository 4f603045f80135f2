package io.duckula.common.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Plugin;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.spi.ToolProvider;

/** Builds plugin jars from source, as a plugin's author would. */
final class PluginJars {
    private static final String RECEIVER = """
            package example;

            import io.duckula.plugin.*;
            import io.duckula.plugin.receiver.*;

            public class Example implements ReceiverPlugin {
                public Example() { %s }
                public String name() { return "%s"; }
                public int apiVersion() { return %s; }
                public Payload payload() { return Payload.CHANGES; }
                public Receiver open(Options options, PluginContext context) {
                    Runnable probe = () -> { %s };
                    probe.run();
                    return new Receiver() {
                        public void send(Batch batch) { probe.run(); }
                        public void close() {}
                    };
                }
            }
            """;

    private final Path scratch;

    PluginJars(Path scratch) {
        this.scratch = scratch;
    }

    /** The source of a receiver that runs {@code probe} when it is opened and whenever it is sent a batch. */
    static String receiver(String name, int apiVersion, String constructor, String probe) {
        return RECEIVER.formatted(constructor, name, apiVersion, probe);
    }

    static String receiver(String name) {
        return receiver(name, Plugin.API_VERSION, "", "");
    }

    /** Writes a jar that registers the {@link #receiver} in this source. */
    void plugin(Path jar, String source, Path... libraries) throws IOException {
        Path classes = compile("Example", source, libraries);
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(services.resolve(Plugin.class.getName()), "example.Example");
        pack(jar, classes);
    }

    void library(Path jar, String simpleName, String source) throws IOException {
        pack(jar, compile(simpleName, source));
    }

    private Path compile(String simpleName, String source, Path... libraries) throws IOException {
        Path file = Files.createTempDirectory(scratch, "sources").resolve(simpleName + ".java");
        Path classes = Files.createTempDirectory(scratch, "classes");
        StringJoiner classPath = new StringJoiner(":");
        Arrays.stream(libraries).forEach(library -> classPath.add(library.toString()));
        classPath.add(System.getProperty("java.class.path"));
        Files.writeString(file, source);
        run("javac", "-proc:none", "-cp", classPath.toString(), "-d", classes.toString(), file.toString());
        return classes;
    }

    private static void pack(Path jar, Path classes) throws IOException {
        Files.createDirectories(jar.getParent());
        run("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), ".");
    }

    private static void run(String tool, String... arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        int exitCode = ToolProvider.findFirst(tool).orElseThrow().run(writer, writer, arguments);
        assertThat(exitCode).as("%s", output).isZero();
    }
}
