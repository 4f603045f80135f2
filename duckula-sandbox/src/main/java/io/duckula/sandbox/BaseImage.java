package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of an image that can run duckula, taken from this machine, so that no registry is needed. */
final class BaseImage {
    static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    private static final List<String> TOOLS =
            List.of("cat", "chmod", "chown", "grep", "id", "mkdir", "readlink", "sed");
    private static final List<String> JAVA_BINARIES = List.of("bin/java", "lib/server/libjvm.so", "lib/libzip.so");

    /** The compression libraries' native code asks for these. */
    private static final List<String> BESIDE_LIBC = List.of("libdl.so.2", "libpthread.so.0", "librt.so.1");

    private static final Pattern LIBRARY = Pattern.compile("(/\\S+) \\(0x");

    private BaseImage() {}

    /** Writes a tar file into the workspace, with each file at the path that it has here. */
    static Path archive(Workspace workspace) {
        List<Path> binaries = new ArrayList<>(List.of(Path.of("/bin/sh")));
        TOOLS.forEach(tool -> binaries.add(Path.of(Files.exists(Path.of("/bin", tool)) ? "/bin" : "/usr/bin", tool)));
        JAVA_BINARIES.forEach(binary -> binaries.add(JAVA_HOME.resolve(binary)));
        Set<Path> files = new TreeSet<>(binaries);
        libraries(workspace, binaries).forEach(library -> {
            files.add(library);
            BESIDE_LIBC.forEach(name -> files.add(library.resolveSibling(name)));
        });
        Path archive = workspace.resolve("base.tar");
        try {
            for (Path folder :
                    List.of(JAVA_HOME.resolve("lib"), JAVA_HOME.resolve("conf"), Path.of("/usr/lib/locale/C.utf8"))) {
                files.addAll(Files.isDirectory(folder) ? Folders.walk(folder) : List.of());
            }
            files.add(JAVA_HOME.resolve("release"));
            Path list = Files.write(
                    workspace.resolve("base.list"),
                    files.stream()
                            .filter(file ->
                                    Files.isRegularFile(file) && !file.endsWith("src.zip") && !file.endsWith("ct.sym"))
                            .map(Path::toString)
                            .toList());
            workspace.run(List.of(
                    "tar", "--dereference", "--hard-dereference", "-cf", archive.toString(), "-T", list.toString()));
            return archive;
        } catch (IOException e) {
            throw new SandboxException("Cannot gather the files of the base image.", e);
        }
    }

    private static Stream<Path> libraries(Workspace workspace, List<Path> binaries) {
        String listing =
                workspace.run(Stream.concat(Stream.of("ldd"), binaries.stream().map(Path::toString))
                        .toList());
        return LIBRARY.matcher(listing)
                .results()
                .map(found -> Path.of(found.group(1)).normalize());
    }
}
