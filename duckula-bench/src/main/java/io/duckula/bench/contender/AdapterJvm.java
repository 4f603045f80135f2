package io.duckula.bench.contender;

import io.duckula.bench.adapter.Assignment;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JVM of every contender but duckula. */
final class AdapterJvm {
    private static final List<String> OPTIONS = List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+UseParallelGC",
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=UTC",
            "-Djava.util.logging.config.file=/dev/null",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            "-Dlogback.configurationFile=io/duckula/bench/adapter/canal-logback.xml");

    private AdapterJvm() {}

    /**
     * The command for an adapter on these libraries alone.
     *
     * @param adapter its simple name, since the harness lacks what it would need to load the class
     */
    static ProcessBuilder command(Assignment assignment, List<Path> libraries, String adapter, String... arguments) {
        String classPath = Stream.concat(Stream.of(originOf(Assignment.class)), libraries.stream())
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        command.add("-Djava.io.tmpdir=" + assignment.folder());
        command.addAll(List.of("-cp", classPath, Assignment.class.getPackageName() + "." + adapter));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectError(Redirect.INHERIT);
    }

    /** The jar or folder that a class of the harness came from. */
    static Path originOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
