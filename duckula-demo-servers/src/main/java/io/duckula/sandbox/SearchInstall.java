package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Fetches a search server, and finds a Java for it. */
final class SearchInstall {
    private static final int OLDEST_JAVA = 17;
    private static final int LAST_JAVA_WITH_SECURITY_MANAGER = 23;
    private static final int JAVA_FOR_ELASTICSEARCH_9 = 21;
    private static final List<Path> JAVA_FOLDERS = List.of(Path.of("/usr/lib/jvm"), Path.of("/opt/java"));
    private static final Pattern JAVA_VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");
    private static final String DESCRIPTOR = """
            name=%1$s
            description=%1$s
            classname=%2$s
            version=%3$s
            elasticsearch.version=%3$s
            java.version=1.8
            """;

    private SearchInstall() {}

    /** The server's cached home folder. */
    static Path home(SearchBuild build) {
        String name = build.product() + "-" + build.version();
        if (build == SearchBuild.OPENSEARCH_2) {
            return Conda.environment(name, "opensearch=" + build.version()).resolve("libexec/opensearch");
        }
        Cache.Filler filler = (folder, workspace) -> {
            String zip = "org.elasticsearch.distribution.integ-test-zip:elasticsearch:" + build.version();
            Maven.unzip(folder, workspace, zip);
            if (build.hasJoins()) {
                Path modules = folder.resolve(name).resolve("modules");
                addModule(modules, workspace, "parent-join", "org.elasticsearch.join.ParentJoinPlugin");
                addModule(modules, workspace, "mapper-extras", "org.elasticsearch.index.mapper.MapperExtrasPlugin");
            }
        };
        return Cache.ofUser().get(name, filler).resolve(name);
    }

    /** The zip lacks most modules, but the client jars of Elasticsearch 7 hold their whole code. */
    private static void addModule(Path modules, Workspace workspace, String name, String mainClass) throws IOException {
        String version = SearchBuild.ELASTICSEARCH_7.version();
        Path module = modules.resolve(name);
        Maven.copy(module, workspace, "org.elasticsearch.plugin:" + name + "-client:" + version);
        Files.writeString(
                module.resolve("plugin-descriptor.properties"), DESCRIPTOR.formatted(name, mainClass, version));
    }

    /** This JVM's own Java, unless the server cannot run on it. */
    static Path javaHome(SearchBuild build) {
        int first = build == SearchBuild.ELASTICSEARCH_9 ? JAVA_FOR_ELASTICSEARCH_9 : OLDEST_JAVA;
        int last = build == SearchBuild.OPENSEARCH_2 ? LAST_JAVA_WITH_SECURITY_MANAGER : Integer.MAX_VALUE;
        IntPredicate suits = version -> version >= first && version <= last;
        if (suits.test(Runtime.version().feature())) {
            return Path.of(System.getProperty("java.home"));
        }
        return Stream.concat(
                        Stream.ofNullable(System.getenv("ES_JAVA_HOME")).map(Path::of),
                        JAVA_FOLDERS.stream().flatMap(SearchInstall::children))
                .filter(home -> suits.test(featureVersion(home)))
                .findFirst()
                .orElseThrow(() -> new ServerUnavailableException(
                        build.product() + " " + build.version() + " runs neither on this Java nor on any in "
                                + JAVA_FOLDERS + ".",
                        "Install Java 21, or point ES_JAVA_HOME at it."));
    }

    private static Stream<Path> children(Path folder) {
        String[] names = folder.toFile().list();
        return names == null ? Stream.empty() : Stream.of(names).sorted().map(folder::resolve);
    }

    private static int featureVersion(Path home) {
        try {
            Matcher version = JAVA_VERSION.matcher(Files.readString(home.resolve("release")));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException noJava) {
            return 0;
        }
    }
}
