package io.duckula.engine;

import static io.duckula.engine.PackedReceiver.jar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.Installation;
import io.duckula.common.plugin.PluginLocation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.testing.SharedServers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plugins that are registered by a spec or by an upload. */
class PluginSpecsIT {
    private static final SpecKey PLUGIN = new SpecKey(Kind.PLUGIN, "p");
    private static final String USER = "{kind: middleware, id: m, type: one}";

    @TempDir
    Path folder;

    private ZooKeeperSession session;
    private SpecStore specs;
    private Installation installation;
    private Plugins plugins;
    private PluginFiles files;
    private Path own;

    @BeforeEach
    void connect() throws IOException {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("/plugins")));
        installation = new Installation(folder.resolve("home"), folder.resolve("data"));
        specs = new SpecStore(session, new Secrets(Map.of(), installation.data()));
        plugins = Plugins.load(installation, specs);
        files = engine().pluginFiles();
        own = Files.createDirectories(installation.data().resolve("plugins"));
    }

    @AfterEach
    void disconnect() {
        if (session != null) {
            session.close();
        }
    }

    @Test
    void aRegisteredPluginServesItsOwnApplyAndStaysWhileItIsUsed() throws IOException {
        Path jar = Files.write(folder.resolve("a b.jar"), jar("one", 1));
        apply(USER + "\n---\n" + register(jar));

        assertThat(plugins.receiver("one").name()).isEqualTo("one");
        assertThat(check()).singleElement().asString().isEqualTo("OK: " + jar + " holds the receiver 'one'.");
        assertRefused(() -> delete(PLUGIN), "it is used by middleware/m");
        Path other = Files.write(folder.resolve("other.jar"), jar("two", 1));
        assertRefused(() -> apply(register(other)), "no longer hold the receiver 'one', which is used by middleware/m");

        Files.delete(jar);
        assertThat(check()).singleElement().asString().contains("ERROR", "which this machine does not have");
        assertRefused(() -> plugins.receiver("one"), "The plugin 'p' is registered at " + jar);
        assertRefused(() -> delete(PLUGIN), "it is used by middleware/m");
        delete(new SpecKey(Kind.MIDDLEWARE, "m"));
        delete(PLUGIN);
        assertThat(plugins.installed()).isEmpty();
    }

    @Test
    void aFaultyPluginIsNotRegistered() throws IOException {
        Path jar = folder.resolve("p.jar");
        Files.write(own.resolve("dropped.jar"), jar("one", 1));

        assertRefused(() -> apply(register(jar)), "does not have");
        Files.writeString(jar, "PK");
        assertRefused(() -> apply(register(jar)), "p.jar is not a readable jar");
        Files.write(jar, jar("later", 3));
        assertRefused(() -> apply(register(jar)), "needs plugin API version 3");
        Files.write(jar, jar("one", 1));
        assertRefused(() -> apply(register(jar)), "installed more than once");
        assertThat(specs.keys(Kind.PLUGIN)).isEmpty();

        apply(register(Path.of("plugins/dropped.jar")));
        assertThat(plugins.installed())
                .singleElement()
                .matches(plugin -> plugin.faults().isEmpty());
        delete(PLUGIN);
        assertThat(own.resolve("dropped.jar")).exists();
    }

    @Test
    void aServerUsesItsCopyWhetherOrNotItHasThePath() throws IOException {
        Path jar = Files.write(folder.resolve("elsewhere.jar"), jar("one", 1));
        Files.write(own.resolve("dropped.jar"), jar("two", 1));
        Files.write(
                Files.createDirectories(installation.home().resolve("plugins")).resolve("ours.jar"), jar("ours", 1));
        apply(register(jar));
        Installation server = new Installation(installation.home(), folder.resolve("server"));
        Path copies = Files.createDirectories(server.data().resolve("plugins"));

        for (PluginLocation place : PluginLocation.all(installation.plugins(), specs.readable(PluginSpec.class))) {
            if (place.source() != PluginLocation.Source.BUILT_IN) {
                Files.copy(place.path(), copies.resolve(place.copyName()));
            }
        }

        assertThat(copies.toFile().list()).containsExactlyInAnyOrder("dropped.jar", "p.jar");
        assertThat(Plugins.load(server, specs).receiver("one").name()).isEqualTo("one");
        Files.delete(jar);
        assertThat(Plugins.load(server, specs).installed())
                .hasSize(3)
                .allMatch(plugin -> plugin.faults().isEmpty());
    }

    @Test
    void anUploadIsUsableAtOnceAndOnlyAWorkingOneReplacesIt() throws IOException {
        upload(jar("first", 1));
        assertThat(plugins.receiver("first").name()).isEqualTo("first");
        apply("{kind: plugin, id: p, path: plugins/p, remark: 'a \"b\": c'}");

        upload(PluginArchiveTest.tar(Map.of("any/plugin.jar", jar("one", 1))));
        apply(USER);
        assertThat(specs.get(PluginSpec.class, "p").remark()).isEqualTo("a \"b\": c");

        assertRefused(() -> upload(jar("two", 1)), "no longer hold the receiver 'one'");
        assertRefused(() -> upload(jar("one", 3)), own.resolve("p") + " needs plugin API version 3");
        assertRefused(() -> upload(PluginArchiveTest.tar(Map.of("README", new byte[1]))), "cannot be loaded");
        assertRefused(() -> files.upload("../p", new ByteArrayInputStream(jar("two", 1))), "is not allowed");
        assertThat(plugins.receiver("one").apiVersion()).isEqualTo(1);
        assertThat(own.toFile().list()).containsExactly("p");

        delete(new SpecKey(Kind.MIDDLEWARE, "m"));
        delete(PLUGIN);
        assertThat(own).isEmptyDirectory();

        Files.createDirectory(own.resolve("p"));
        assertRefused(() -> upload(jar("one", 1)), "was not uploaded");
    }

    private static String register(Path path) {
        return "{kind: plugin, id: p, path: '" + path + "'}";
    }

    private void apply(String yaml) {
        engine().apply().run(List.of(new SpecText("in.yaml", yaml)), false);
    }

    private void upload(byte[] content) {
        files.upload("p", new ByteArrayInputStream(content));
    }

    private void delete(SpecKey key) {
        engine().delete(key);
    }

    private List<Finding> check() {
        return engine().check().run(PLUGIN);
    }

    private static void assertRefused(ThrowingCallable action, String reason) {
        assertThatThrownBy(action).isInstanceOf(InvalidInputException.class).hasMessageContaining(reason);
    }

    private Engine engine() {
        return new Engine(specs, plugins, installation);
    }
}
