package io.duckula.sandbox;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The main class of Elasticsearch 7. Its own main class installs a Security Manager, which Java 24 and later refuse,
 * and which the node does not need. This file alone is put beside the server's jars, so it uses no other class of ours.
 */
public final class ElasticsearchNode {
    private ElasticsearchNode() {}

    /** Runs the node whose home folder is given, until the process is killed. */
    public static void main(String[] arguments) throws ReflectiveOperationException, InterruptedException {
        Class<?> settings = Class.forName("org.elasticsearch.common.settings.Settings");
        Object noSettings = settings.getField("EMPTY").get(null);
        Class<?> logging = Class.forName("org.elasticsearch.common.logging.LogConfigurator");
        logging.getMethod("configureWithoutConfig", settings).invoke(null, noSettings);
        Object environment = Class.forName("org.elasticsearch.node.InternalSettingsPreparer")
                .getMethod("prepareEnvironment", settings, Map.class, Path.class, Supplier.class)
                .invoke(null, noSettings, Map.of("path.home", arguments[0]), Path.of(arguments[0], "config"), (Supplier<
                                String>)
                        () -> "sandbox");
        Class<?> node = Class.forName("org.elasticsearch.node.Node");
        node.getMethod("start")
                .invoke(node.getConstructor(environment.getClass()).newInstance(environment));
        // All of the node's threads are daemons.
        Thread.currentThread().join();
    }
}
