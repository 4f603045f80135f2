package io.duckula.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.tls.TlsMode;
import io.duckula.tls.TlsSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.function.Predicate;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** One connection. Its methods throw {@link DuckulaException}. One thread uses it, and any may close it. */
final class RedisConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RedisConnection.class);
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;

    private final HostAndPort address;
    private final Socket socket = new Socket();
    private final Connection connection;

    private RedisConnection(RedisSettings settings, HostAndPort address, RedisSettings.Login login, int database) {
        this.address = address;
        try {
            // Closing then discards what is unsent, so that a write that timed out does not arrive after its repeat.
            socket.setSoLinger(true, 0);
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.setSoTimeout(settings.timeoutMillis());
            socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_TIMEOUT_MILLIS);
            Socket secured = settings.tls().isEnabled() ? secure(socket, address.getHost(), settings.tls()) : socket;
            connection = new Connection(
                    () -> secured,
                    DefaultJedisClientConfig.builder()
                            .serverDefaultProtocol()
                            .socketTimeoutMillis(settings.timeoutMillis())
                            .user(login.user)
                            .password(login.password)
                            .database(database)
                            .build());
        } catch (IOException | JedisException | DuckulaException e) {
            close();
            throw RedisFailures.of(toString(), e);
        }
    }

    /** The files are read for each connection, so a renewed certificate needs no restart. */
    private static Socket secure(Socket socket, String host, TlsSettings tls) throws IOException {
        SSLSocket secured =
                (SSLSocket) tls.files().context().getSocketFactory().createSocket(socket, host, socket.getPort(), true);
        if (tls.mode() == TlsMode.VERIFY_IDENTITY) {
            SSLParameters parameters = secured.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            secured.setSSLParameters(parameters);
        }
        secured.startHandshake();
        return secured;
    }

    static RedisConnection toMaster(RedisSettings settings) {
        return to(settings, findMaster(settings));
    }

    static RedisConnection to(RedisSettings settings, HostAndPort master) {
        return new RedisConnection(
                settings, master, settings.login(), settings.url().database());
    }

    /** The server to write to, as the first Sentinel that answers has it. */
    static HostAndPort findMaster(RedisSettings settings) {
        String name = settings.url().master();
        if (name == null) {
            return settings.url().hosts().get(0);
        }
        DuckulaException failure = null;
        for (HostAndPort sentinel : settings.url().hosts()) {
            try (RedisConnection connection = new RedisConnection(settings, sentinel, settings.sentinelLogin(), 0)) {
                return connection.askForMaster(name);
            } catch (DuckulaException e) {
                // While one Sentinel is only away, it may still bring the answer.
                failure = failure instanceof RetriableException ? failure : e;
            }
        }
        throw requireNonNull(failure);
    }

    private HostAndPort askForMaster(String name) {
        Object answer = call(new CommandArguments(Command.SENTINEL)
                .add("get-master-addr-by-name")
                .add(name));
        if (answer instanceof List<?> parts && parts.size() == 2) {
            return new HostAndPort(text(parts.get(0)), Integer.parseInt(text(parts.get(1))));
        }
        throw new FatalException(
                RedisCodes.TOPOLOGY,
                "The Sentinel at " + address + " knows no master '" + name + "'.",
                "Correct the name in the url.");
    }

    static String text(Object reply) {
        return new String((byte[]) reply, UTF_8);
    }

    HostAndPort address() {
        return address;
    }

    Object call(CommandArguments command) {
        return pipeline(List.of(command)).get(0);
    }

    /** Sends the commands in one round trip, and throws the first error among the replies. */
    List<Object> pipeline(List<CommandArguments> commands) {
        send(commands);
        return replies(commands.size(), error -> true);
    }

    /** As {@link #pipeline}, but a key of another type than its command's gets the error as its reply. */
    List<Object> readAnyType(List<CommandArguments> commands) {
        send(commands);
        return replies(
                commands.size(), error -> !String.valueOf(error.getMessage()).startsWith("WRONGTYPE"));
    }

    /** Sends commands, whose {@link #replies} must be read before any others are sent. */
    void send(List<CommandArguments> commands) {
        try {
            if (socket.isClosed()) {
                throw new JedisConnectionException("The connection is closed");
            }
            commands.forEach(connection::sendCommand);
            // Asking for no reply flushes.
            connection.getMany(0);
        } catch (JedisException e) {
            throw RedisFailures.of(toString(), e);
        }
    }

    /** Waits for replies, and throws the first error among them that counts. */
    List<Object> replies(int count, Predicate<JedisDataException> counts) {
        try {
            List<Object> replies = connection.getMany(count);
            throwFirstError(replies, counts);
            return replies;
        } catch (JedisException e) {
            throw RedisFailures.of(toString(), e);
        }
    }

    private static void throwFirstError(List<?> replies, Predicate<JedisDataException> counts) {
        for (Object reply : replies) {
            if (reply instanceof byte[] || reply instanceof Long) {
                continue;
            }
            if (reply instanceof JedisDataException error && counts.test(error)) {
                throw error;
            }
            if (reply instanceof List<?> nested) {
                throwFirstError(nested, counts);
            }
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("Could not close the connection to {}", address, e);
        }
    }

    @Override
    public String toString() {
        return "Redis at " + address;
    }
}
