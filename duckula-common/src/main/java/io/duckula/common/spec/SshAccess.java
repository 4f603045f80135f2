package io.duckula.common.spec;

/** How a machine is reached over SSH. */
public record SshAccess(String host, int port, String user) {
    private static final int DEFAULT_PORT = 22;

    static SshAccess read(Members server) {
        return new SshAccess(
                server.required("host", Values::host, ""),
                server.optional("port", Values::port, DEFAULT_PORT),
                server.required("user"));
    }
}
