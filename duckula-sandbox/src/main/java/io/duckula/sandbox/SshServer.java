package io.duckula.sandbox;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * An SSH server, Apache MINA's, with commands and forwarding to loopback. Each command first reads {@code .shrc} in the home, if that exists. Its one account works as this JVM's
 * user, in a home of its own. Processes that its commands detach survive {@link #kill}, and end with {@link #close}.
 */
public final class SshServer extends Server {
    public static final String USER = "duckula";

    static final String HOME = "home folder";
    static final String HOST_KEY = "host.pub";
    static final String PRIVATE_KEY = "id_ecdsa";
    static final String PROTECTED_KEY = "id_ecdsa_protected";
    static final String PASSWORD = "password";
    static final String ONE_SESSION = "one session";

    private final Path jars;
    private final String password = UUID.randomUUID().toString();

    private SshServer(Path jars) {
        super("ssh");
        this.jars = jars;
    }

    /** Starts a server with new keys and an empty home, fetching it first if need be, and returns once it answers. */
    public static SshServer start() {
        if (!Files.isReadable(Path.of("/proc/self/environ"))) {
            throw new ServerUnavailableException("The SSH server needs Linux.", "Run this on Linux.");
        }
        return launch(new SshServer(Maven.jars("sshd", "org.apache.sshd:sshd-core:2.20.1")));
    }

    /** The account's password, which is also the passphrase of {@link #protectedKey}. */
    public String password() {
        return password;
    }

    public Path privateKey() {
        return workspace().resolve(PRIVATE_KEY);
    }

    /** The same key, encrypted. */
    public Path protectedKey() {
        return workspace().resolve(PROTECTED_KEY);
    }

    /** {@code TYPE BASE64}; a restart keeps it. */
    public String hostKey() {
        try {
            return Files.readString(workspace().resolve(HOST_KEY));
        } catch (IOException e) {
            throw new SandboxException("Cannot read the host key of " + this + ".", e);
        }
    }

    public Path home() {
        return workspace().resolve(HOME);
    }

    /** While this file exists, a connection may have only one command running. */
    public Path oneSessionSwitch() {
        return workspace().resolve(ONE_SESSION);
    }

    /** The members of a server spec that log in here, to be put between YAML's braces. */
    public String members() {
        return "host: '%s', user: %s, privateKey: '${file:%s}', hostKey: '%s'"
                .formatted(address(), USER, privateKey(), hostKey());
    }

    @Override
    void prepare() throws IOException {
        Files.createDirectory(home());
        Files.writeString(workspace().resolve(PASSWORD), password);
        Files.createFile(workspace().resolve("detaches"));
    }

    @Override
    List<String> command() {
        // By name, because the daemon's libraries are not on this class path.
        List<String> command =
                new ArrayList<>(Programs.java(jars, 128, "io.duckula.sandbox.SshDaemon", String.valueOf(port())));
        int classPath = command.indexOf("-cp") + 1;
        command.set(classPath, command.get(classPath) + File.pathSeparator + ownClasses());
        command.add(workspace().resolve("").toString());
        // Without the optimising compiler there are no intrinsics for the ciphers, and uploads crawl.
        command.remove("-XX:TieredStopAtLevel=1");
        return command;
    }

    @Override
    boolean isReady() throws IOException {
        return Ports.ask(port(), "", 4).equals("SSH-");
    }

    private static Path ownClasses() {
        CodeSource source = SshServer.class.getProtectionDomain().getCodeSource();
        return Path.of(URI.create(source.getLocation().toString()));
    }
}
