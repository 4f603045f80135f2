package io.duckula.common.probe;

import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.rmi.registry.LocateRegistry;
import java.rmi.server.RMIServerSocketFactory;
import java.util.Map;
import javax.management.remote.JMXConnectorServer;
import javax.management.remote.JMXConnectorServerFactory;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * JMX on one port of loopback, behind a password. The JVM's own agent will not do for that: whatever address it is given, it opens a second
 * port on all of them.
 */
public final class JmxPort {
    private static final Logger LOG = LoggerFactory.getLogger(JmxPort.class);
    private static final String VARIABLE = "DUCKULA_JMX_PORT";
    private static final String LOOPBACK = "127.0.0.1";
    private static final int HIGHEST_PORT = 65_535;

    private JmxPort() {}

    /**
     * Listens until the process ends, if {@code DUCKULA_JMX_PORT} is set.
     *
     * @throws InvalidInputException if it is no port
     * @throws FatalException if the port is taken
     */
    public static void openIfAsked(Map<String, String> environment) {
        String text = UserInput.trim(environment.getOrDefault(VARIABLE, ""));
        if (text.isEmpty()) {
            return;
        }
        if (!text.matches("[1-9][0-9]{0,4}") || Integer.parseInt(text) > HIGHEST_PORT) {
            throw new InvalidInputException(
                    VARIABLE + " is " + UserInput.quote(text) + ".", "Write a port from 1 to 65535, or unset it.");
        }
        Path passwordFile = Installation.fromEnvironment(environment).data().resolve("jmx.password");
        try {
            open(Integer.parseInt(text), new JmxLogin(passwordFile));
        } catch (IOException e) {
            Throwable reason = e.getCause() == null ? e : e.getCause();
            throw new FatalException(
                    MachineCodes.PORT,
                    "Cannot serve JMX on " + LOOPBACK + ":" + text + ": " + reason.getMessage() + ".",
                    "Give each job a port of its own.",
                    e);
        }
        LOG.info("JMX listens on {}:{}. Its user and password are in {}.", LOOPBACK, text, passwordFile);
    }

    private static void open(int port, JmxLogin login) throws IOException {
        // The registry hands clients this address for their second connection.
        System.setProperty("java.rmi.server.hostname", LOOPBACK);
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        // Registry and connector share the port because they are given the same factory.
        RMIServerSocketFactory sockets = wanted -> new ServerSocket(wanted, 0, loopback);
        LocateRegistry.createRegistry(port, null, sockets);
        String address = LOOPBACK + ":" + port;
        JMXConnectorServerFactory.newJMXConnectorServer(
                        new JMXServiceURL("service:jmx:rmi://" + address + "/jndi/rmi://" + address + "/jmxrmi"),
                        Map.of(
                                RMIConnectorServer.RMI_SERVER_SOCKET_FACTORY_ATTRIBUTE,
                                sockets,
                                JMXConnectorServer.AUTHENTICATOR,
                                login,
                                // Nothing but text is deserialised for a client that has not logged in.
                                RMIConnectorServer.CREDENTIALS_FILTER_PATTERN,
                                "java.lang.String;!*"),
                        ManagementFactory.getPlatformMBeanServer())
                .start();
    }
}
