package io.duckula.e2e;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Starting JVMs is much of the tests' time. So the first command of each kind in a test JVM leaves the classes that it has loaded in an archive, which later ones map instead of loading them. */
final class ClassArchive {
    /** A JVM with another class path ignores the archive, and must not say so on standard error. */
    private static final String QUIET = " -Xlog:cds*=off:stderr";

    private static final ClassArchive OF_APPLY = new ClassArchive("apply");
    private static final ClassArchive OF_TAIL = new ClassArchive("tail");
    private static final ClassArchive OF_JOBS = new ClassArchive("run");

    private final Path file;
    private Process writer;

    private ClassArchive(String name) {
        file = Path.of("target", name + "-" + ProcessHandle.current().pid() + ".jsa")
                .toAbsolutePath();
    }

    /** Starts a command, with the options that write or read an archive. Only one that ends by itself, in the usual heap, writes. */
    static synchronized Process start(ProcessBuilder command) throws IOException {
        List<String> words = command.command();
        String options = command.environment().get("DUCKULA_JAVA_OPTS");
        if (options.isEmpty()) {
            return command.start();
        }
        ClassArchive own = words.contains("tail")
                ? OF_TAIL
                : words.contains("apply") || Collections.disjoint(words, List.of("run", "verify", "resync", "check"))
                        ? OF_APPLY
                        : OF_JOBS;
        boolean ends = words.contains("apply")
                || words.containsAll(List.of("run", "dump"))
                || words.containsAll(List.of("tail", "--until"));
        if (ends && !options.contains("-Xmx") && !own.isReady() && (own.writer == null || !own.writer.isAlive())) {
            own.file.toFile().deleteOnExit();
            addOption(command, "-XX:ArchiveClassesAtExit=" + own.file);
            own.writer = command.start();
            return own.writer;
        }
        Stream.of(own, OF_APPLY)
                .filter(ClassArchive::isReady)
                .findFirst()
                .ifPresent(ready -> addOption(command, "-XX:SharedArchiveFile=" + ready.file));
        return command.start();
    }

    private boolean isReady() {
        return writer != null && !writer.isAlive() && writer.exitValue() == 0;
    }

    private static void addOption(ProcessBuilder command, String option) {
        command.environment().merge("DUCKULA_JAVA_OPTS", QUIET + " " + option, String::concat);
    }
}
