package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Fetches jars through the user's own Maven, so that its mirrors, proxies and local repository apply. */
public final class Maven {
    private static final String PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:";
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>io.duckula</groupId>
              <artifactId>fetch</artifactId>
              <version>1</version>
              <packaging>pom</packaging>
              <dependencies>%s</dependencies>
            </project>
            """;
    private static final Pattern COORDINATES = Pattern.compile("([\\w.-]+):([\\w.-]+):([\\w.-]+)");

    private Maven() {}

    /**
     * A cached folder with these artifacts and all that they need at run time.
     *
     * @param artifacts each as {@code GROUP:ARTIFACT:VERSION}
     * @throws ServerUnavailableException if they cannot be fetched
     */
    public static Path jars(String name, String... artifacts) {
        String entry = name + "-" + Integer.toHexString(Arrays.hashCode(artifacts));
        return Cache.ofUser().get(entry, (folder, workspace) -> copy(folder, workspace, artifacts));
    }

    static void copy(Path folder, Workspace workspace, String... artifacts) throws IOException {
        String dependencies = Arrays.stream(artifacts).map(Maven::dependency).collect(Collectors.joining());
        Files.writeString(workspace.resolve("pom.xml"), POM.formatted(dependencies));
        run(workspace, artifacts[0], "copy-dependencies", "-DincludeScope=runtime", folder);
    }

    /** Unpacks the zip of {@code GROUP:ARTIFACT:VERSION}, keeping its programs executable. */
    static void unzip(Path folder, Workspace workspace, String artifact) throws IOException {
        Files.writeString(workspace.resolve("pom.xml"), POM.formatted(""));
        run(workspace, artifact, "unpack", "-Dartifact=" + artifact + ":zip", folder);
    }

    private static void run(Workspace workspace, String artifact, String goal, String option, Path folder) {
        Path mvn = Programs.onPath("mvn")
                .orElseThrow(() -> new ServerUnavailableException(
                        "Maven is needed to fetch " + artifact + ", and mvn is not on the PATH.",
                        "Install Maven 3.8 or later."));
        try {
            workspace.run(List.of(mvn.toString(), "-B", "-q", PLUGIN + goal, option, "-DoutputDirectory=" + folder));
        } catch (SandboxException e) {
            throw new ServerUnavailableException(
                    "Maven could not fetch " + artifact + ": " + e.getMessage(),
                    "Check the network and Maven's settings, then try again.");
        }
    }

    private static String dependency(String artifact) {
        Matcher parts = COORDINATES.matcher(artifact);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Not GROUP:ARTIFACT:VERSION: " + artifact);
        }
        return parts.replaceFirst(
                "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>");
    }
}
