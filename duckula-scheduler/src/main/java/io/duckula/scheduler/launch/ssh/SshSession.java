package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.Identity;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchAlgoNegoFailException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SocketFactory;
import io.duckula.common.secret.Secret;
import io.duckula.common.spec.SshAccess;
import io.duckula.common.spec.SshLogin;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One login to a server, through its jump host if it has one. Everything travels over one socket, and closing that is
 * the one way to end a call that hangs: JSch's own timeouts do not cover writes, or sessions inside a tunnel.
 */
final class SshSession implements SocketFactory, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SshSession.class);
    private static final int CONNECT_MILLIS = 5_000;
    private static final int SILENCE_MILLIS = 15_000;
    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(45);

    private final String server;
    private final Socket socket = new Socket(java.net.Proxy.NO_PROXY);
    private volatile @Nullable Session session;
    private volatile boolean expired;

    SshSession(String server) {
        this.server = server;
    }

    /** Logs in, or closes this session and throws. */
    void open(SshAccess access) {
        String spec = "the spec of the server " + server;
        try (Deadline unused = deadline(LOGIN_TIMEOUT)) {
            Session jump = access.jump() == null
                    ? null
                    : logIn(access.jump(), null, "the jump host of the server " + server, "jump, in " + spec);
            session = logIn(access.login(), jump, "the server " + server, spec);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A timer that closes the session when it expires. Closing the timer cancels it. */
    interface Deadline extends AutoCloseable {
        @Override
        void close();
    }

    Deadline deadline(Duration timeout) {
        CompletableFuture<Boolean> met = new CompletableFuture<>();
        CompletableFuture<Void> judged = met.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        expired = true;
                        close();
                    }
                });
        return () -> {
            met.complete(true);
            judged.join();
        };
    }

    boolean isOpen() {
        Session current = session;
        return current != null && current.isConnected() && !socket.isClosed();
    }

    /** Describes why a call failed, as a clause for the end of an error message. */
    String explain(Exception failure) {
        if (expired) {
            return "it did not answer in time";
        }
        Throwable reason = failure.getCause() instanceof IOException cause ? cause : failure;
        return reason instanceof JSchException ? String.valueOf(reason.getMessage()) : reason.toString();
    }

    /** Returns a channel for the command that is yet to be connected. */
    ChannelExec exec(String command) throws JSchException {
        ChannelExec channel = (ChannelExec) requireNonNull(session).openChannel("exec");
        channel.setCommand(command);
        return channel;
    }

    private Session logIn(SshLogin login, @Nullable Session jump, String role, String place) {
        String host = role + " (" + login + ")";
        PinnedKeys keys = new PinnedKeys(login.hostKeys());
        try {
            JSch client = new JSch();
            client.setHostKeyRepository(keys);
            if (login.privateKey() != null) {
                addKey(client, login.privateKey(), login.passphrase(), role);
            }
            Session opened = client.getSession(login.user(), login.host(), login.port());
            if (login.password() != null) {
                opened.setPassword(login.password().resolve().getBytes(UTF_8));
            }
            opened.setConfig("StrictHostKeyChecking", "yes");
            opened.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
            opened.setConfig("server_host_key", keys.prefer(opened.getConfig("server_host_key")));
            opened.setDaemonThread(true);
            if (jump == null) {
                opened.setSocketFactory(this);
            } else {
                opened.setProxy(new JumpTunnel(jump));
            }
            opened.connect(SILENCE_MILLIS);
            opened.setServerAliveInterval(SILENCE_MILLIS);
            return opened;
        } catch (JSchAlgoNegoFailException e) {
            throw new FatalException(
                    LaunchCodes.LOGIN,
                    "No " + e.getAlgorithmName() + " algorithm of " + host + " is accepted here.",
                    "Upgrade its SSH server.",
                    e);
        } catch (JSchException e) {
            keys.throwIfRefused(host, place);
            // JSch has no type for a refused login.
            if (String.valueOf(e.getMessage()).startsWith("Auth ")) {
                throw new FatalException(
                        LaunchCodes.LOGIN,
                        "The login to " + host + " was refused.",
                        "Check the user, and that its authorized_keys has this key or the password is right.",
                        e);
            }
            throw new RetriableException(
                    LaunchCodes.UNREACHABLE,
                    "Cannot reach " + host + ": " + explain(e) + ".",
                    "Check the address, and that sshd runs.",
                    e);
        }
    }

    private static void addKey(JSch client, Secret key, @Nullable Secret passphrase, String role) {
        try {
            client.addIdentity(role, (key.resolve().strip() + "\n").getBytes(UTF_8), null, null);
            Identity identity = client.getIdentityRepository().getIdentities().get(0);
            if (identity.isEncrypted()
                    && (passphrase == null
                            || !identity.setPassphrase(passphrase.resolve().getBytes(UTF_8)))) {
                throw new FatalException(
                        LaunchCodes.LOGIN,
                        "The privateKey of " + role + " is encrypted, and its passphrase is "
                                + (passphrase == null ? "missing." : "wrong."),
                        "Set passphrase in the spec.");
            }
        } catch (JSchException | IndexOutOfBoundsException unreadable) {
            // The exception is not attached as the cause, because it may quote the key.
            throw new FatalException(
                    LaunchCodes.LOGIN,
                    "The privateKey of " + role + " is not a private key in the format of OpenSSH, PEM or PuTTY.",
                    "Give its text with the line breaks, or name its file as ${file:PATH}; not the .pub file.");
        }
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
        return socket;
    }

    @Override
    public InputStream getInputStream(Socket connected) throws IOException {
        return connected.getInputStream();
    }

    @Override
    public OutputStream getOutputStream(Socket connected) throws IOException {
        return connected.getOutputStream();
    }

    /** Never blocks. Each session's own thread then finds its stream ended, and closes the channels. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LOG.debug("The socket to the server {} did not close cleanly.", server, e);
        }
    }
}
