package io.duckula.common.plugin;

import static io.duckula.common.plugin.PluginJars.receiver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginsTest {
    private Path folder;
    private PluginJars jars;

    @BeforeEach
    void prepare(@TempDir Path scratch) {
        folder = scratch.resolve("my plugins");
        jars = new PluginJars(scratch);
    }

    @Test
    void findsJarsAndFoldersByKindAndName() throws IOException {
        jars.plugin(folder.resolve("one.jar"), receiver("one"));
        jars.plugin(folder.resolve("two/lib/two.jar"), receiver("two"));
        Files.writeString(folder.resolve("README"), "Not a plugin.");

        Plugins plugins = Plugins.load(List.of(folder, folder, folder.resolve("absent")));

        assertThat(plugins.receiver("one").payload()).isEqualTo(ReceiverPlugin.Payload.CHANGES);
        assertThat(plugins.receiver("two").name()).isEqualTo("two");
        assertRefused(() -> plugins.receiver("three"), "There is no receiver named 'three'. Use one of one, two, or");
        assertRefused(() -> plugins.serializer("one"), "There is no serializer named 'one'.");
        assertRefused(() -> plugins.business("one"), "There is no business plugin named 'one'.");
    }

    @Test
    void aPluginUsesItsOwnVersionOfALibraryThatTheHostHas() throws IOException {
        Path library = folder.resolve("own/lib/snakeyaml.jar");
        jars.library(library, "Yaml", """
                package org.yaml.snakeyaml;
                public class Yaml { public static String version() { return "the plugin's own"; } }
                """);
        String probe = "throw new FatalException(org.yaml.snakeyaml.Yaml.version(), \"\");";
        jars.plugin(folder.resolve("own/own.jar"), receiver("own", 1, "", probe), library);

        assertThatThrownBy(() -> load().receiver("own").open(null, null))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("the plugin's own");
    }

    @Test
    void aPluginSeesSlf4jAndTheJdkButNotTheHost() throws IOException {
        String probe =
                "org.slf4j.LoggerFactory.getLogger(java.sql.Date.class); io.duckula.common.Installation.class.getName();";
        jars.plugin(folder.resolve("nosy.jar"), receiver("nosy", 1, "", probe));

        assertThatThrownBy(() -> load().receiver("nosy").open(null, null))
                .isInstanceOf(NoClassDefFoundError.class)
                .hasMessage("io/duckula/common/Installation");
    }

    @Test
    void theContextClassLoaderIsThePluginsDuringItsCallsOnly() throws IOException {
        String probe = """
                if (Thread.currentThread().getContextClassLoader() != Example.class.getClassLoader()) {
                    throw new IllegalStateException("a foreign context class loader");
                }
                """;
        jars.plugin(folder.resolve("context.jar"), receiver("context", 1, probe, probe));
        ClassLoader hosts = Thread.currentThread().getContextClassLoader();

        try (Receiver receiver = load().receiver("context").open(null, null)) {
            receiver.send(null);
            assertThat(receiver.maxBatchesInFlight()).isEqualTo(1);
        }

        assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(hosts);
    }

    @Test
    void brokenPluginsAreNamedAndSpareTheOthers() throws IOException {
        jars.plugin(folder.resolve("good.jar"), receiver("good"));
        jars.plugin(folder.resolve("throws.jar"), receiver("throws", 1, "throw new Error(\"no licence\");", ""));
        jars.library(folder.resolve("unregistered.jar"), "Example", receiver("unregistered"));
        Files.writeString(folder.resolve("cut.jar"), "PK");

        Plugins plugins = load();

        assertThat(plugins.receiver("good").name()).isEqualTo("good");
        assertRefused(
                () -> plugins.receiver("throws"),
                "throws.jar cannot be loaded",
                "no licence",
                "cut.jar is not a readable jar",
                "unregistered.jar cannot be loaded: no jar in it names a class in META-INF/services");
    }

    @Test
    void aDuplicateOrALaterApiVersionFailsOnlyItsOwnName() throws IOException {
        jars.plugin(folder.resolve("good.jar"), receiver("good"));
        jars.plugin(folder.resolve("twin-1.jar"), receiver("twin"));
        Files.copy(folder.resolve("twin-1.jar"), folder.resolve("twin-2.jar"));
        jars.plugin(folder.resolve("later.jar"), receiver("later", Plugin.API_VERSION + 1, "", ""));

        Plugins plugins = load();

        assertThat(plugins.receiver("good").name()).isEqualTo("good");
        assertRefused(() -> plugins.receiver("twin"), "more than once", "twin-1.jar and ", "twin-2.jar");
        assertRefused(() -> plugins.receiver("later"), "later.jar needs plugin API version 3", "Upgrade duckula");
    }

    @Test
    void pluginsCanBeGivenDirectly() throws IOException {
        jars.plugin(folder.resolve("one.jar"), receiver("one"));
        ReceiverPlugin plugin = load().receiver("one");

        assertThat(Plugins.of(plugin).receiver("one")).isSameAs(plugin).isEqualTo(plugin);
    }

    private Plugins load() {
        return Plugins.load(List.of(folder));
    }

    private static void assertRefused(Runnable lookUp, String... fragments) {
        assertThatThrownBy(lookUp::run)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(fragments);
    }
}
