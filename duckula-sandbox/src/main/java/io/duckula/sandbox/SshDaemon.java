package io.duckula.sandbox;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.sshd.client.future.DefaultOpenFuture;
import org.apache.sshd.client.future.OpenFuture;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.channel.Channel;
import org.apache.sshd.common.channel.exception.SshChannelOpenException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.FileKeyPairProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.channel.ChannelSessionFactory;
import org.apache.sshd.server.forward.DirectTcpipFactory;
import org.apache.sshd.server.forward.StaticDecisionForwardingFilter;
import org.jspecify.annotations.Nullable;

/** The process behind an {@link SshServer}. */
final class SshDaemon {
    private SshDaemon() {}

    /** Takes the port and the workspace, and serves until it is killed. */
    public static void main(String[] arguments) throws IOException, GeneralSecurityException, InterruptedException {
        Path workspace = Path.of(arguments[1]);
        String password = Files.readString(workspace.resolve(SshServer.PASSWORD));
        Path hostKey = workspace.resolve("host");
        if (!Files.exists(hostKey)) {
            writeKeys(workspace, hostKey, password);
        }
        PublicKey authorised = new FileKeyPairProvider(workspace.resolve(SshServer.PRIVATE_KEY))
                .loadKeys(null)
                .iterator()
                .next()
                .getPublic();

        var server = org.apache.sshd.server.SshServer.setUpDefaultServer();
        server.setHost(Ports.HOST);
        server.setPort(Integer.parseInt(arguments[0]));
        server.setKeyPairProvider(new FileKeyPairProvider(hostKey));
        server.setPasswordAuthenticator(
                (user, given, session) -> user.equals(SshServer.USER) && given.equals(password));
        server.setPublickeyAuthenticator(
                (user, key, session) -> user.equals(SshServer.USER) && KeyUtils.compareKeys(key, authorised));
        server.setCommandFactory((channel, command) -> new SshCommand(command, shell(workspace, command)));
        server.setChannelFactories(List.of(
                new ChannelSessionFactory() {
                    @Override
                    public Channel createChannel(Session session) {
                        return new LimitedChannel(workspace);
                    }
                },
                DirectTcpipFactory.INSTANCE));
        server.setForwardingFilter(new StaticDecisionForwardingFilter(false) {
            @Override
            public boolean canConnect(Type type, SshdSocketAddress address, Session session) {
                return address.getHostName().equals(Ports.HOST);
            }
        });
        server.start();
        Thread.currentThread().join();
    }

    /** Refuses a further session as OpenSSH does at its MaxSessions. */
    private static final class LimitedChannel extends ChannelSession {
        private static final AttributeKey<Semaphore> FREE = new AttributeKey<>();

        private final Path limit;

        LimitedChannel(Path workspace) {
            this.limit = workspace.resolve(SshServer.ONE_SESSION);
        }

        @Override
        protected OpenFuture doInit(Buffer buffer) {
            Semaphore free = getSession().computeAttributeIfAbsent(FREE, unused -> new Semaphore(1));
            if (!Files.exists(limit)) {
                return super.doInit(buffer);
            }
            if (free.tryAcquire()) {
                addCloseFutureListener(closed -> free.release());
                return super.doInit(buffer);
            }
            OpenFuture refused = new DefaultOpenFuture(this, this);
            refused.setException(
                    new SshChannelOpenException(getChannelId(), SshConstants.SSH_OPEN_CONNECT_FAILED, "open failed"));
            return refused;
        }
    }

    /** As at a real login, nothing comes from the environment of whoever started the server, but where programs are. */
    private static ProcessBuilder shell(Path workspace, String command) {
        Path home = workspace.resolve(SshServer.HOME);
        ProcessBuilder shell =
                new ProcessBuilder("/bin/sh", "-c", "[ ! -f .shrc ] || . ./.shrc; " + command).directory(home.toFile());
        Map<String, String> environment = shell.environment();
        environment.keySet().retainAll(List.of("PATH"));
        environment.put("HOME", home.toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("DUCKULA_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        environment.put("DUCKULA_SANDBOX_WORKSPACE", workspace.toString());
        return shell;
    }

    private static void writeKeys(Path workspace, Path hostKey, String passphrase)
            throws IOException, GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair user = generator.generateKeyPair();
        OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
        encryption.setCipherType("256");
        encryption.setPassword(passphrase);
        write(user, null, workspace.resolve(SshServer.PRIVATE_KEY));
        write(user, encryption, workspace.resolve(SshServer.PROTECTED_KEY));
        KeyPair host = generator.generateKeyPair();
        Files.writeString(workspace.resolve(SshServer.HOST_KEY), PublicKeyEntry.toString(host.getPublic()));
        write(host, null, hostKey);
    }

    private static void write(KeyPair key, @Nullable OpenSSHKeyEncryptionContext encryption, Path file)
            throws IOException, GeneralSecurityException {
        try (OutputStream output = Files.newOutputStream(file)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(key, "sandbox", encryption, output);
        }
    }
}
