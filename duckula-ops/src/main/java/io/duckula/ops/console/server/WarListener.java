package io.duckula.ops.console.server;

import io.duckula.common.DataFolder;
import io.duckula.common.Installation;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.plugin.InvalidInputException;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts the console from {@code duckula-ops.war}, with the settings that {@code duckula console} would use. */
public final class WarListener implements ServletContextListener {
    private @Nullable ZooKeeperSession session;
    private @Nullable ConsoleServices services;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        Map<String, String> environment = environment(event.getServletContext());
        if (environment.getOrDefault("DUCKULA_HOME", "").isEmpty()
                || !Files.isRegularFile(Path.of(environment.get("DUCKULA_HOME"), "bin", "duckula"))) {
            throw new InvalidInputException(
                    "DUCKULA_HOME does not name a distribution, which the console needs for plugins and to start jobs.",
                    "Unpack the distribution of this version, and set DUCKULA_HOME to its folder.");
        }
        Installation installation = Installation.fromEnvironment(environment);
        DataFolder.protect(installation);
        ConsoleSettings settings = ConsoleSettings.resolve(environment, installation);
        session = ZooKeeperSession.open(ZooKeeperSettings.resolve(null, environment, installation.conf()));
        // If any of this fails, the container still calls contextDestroyed.
        services = new ConsoleServices(session, installation, settings);
        ConsoleApplication.install(event.getServletContext(), services);
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        try {
            Optional.ofNullable(services).ifPresent(ConsoleServices::close);
        } finally {
            Optional.ofNullable(session).ifPresent(ZooKeeperSession::close);
        }
    }

    /** The process's variables, under the context's parameters of the same names. */
    private static Map<String, String> environment(ServletContext context) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        Collections.list(context.getInitParameterNames())
                .forEach(name -> environment.put(name, context.getInitParameter(name)));
        return environment;
    }
}
