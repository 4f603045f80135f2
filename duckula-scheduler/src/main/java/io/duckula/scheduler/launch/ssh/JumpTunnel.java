package io.duckula.scheduler.launch.ssh;

import static java.util.Objects.requireNonNull;

import com.jcraft.jsch.Channel;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Proxy;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SocketFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Carries a session inside a channel of the jump host's, so that no port is opened on this machine. */
final class JumpTunnel implements Proxy {
    private final Session jump;
    private @Nullable Channel channel;
    private @Nullable InputStream input;
    private @Nullable OutputStream output;

    JumpTunnel(Session jump) {
        this.jump = jump;
    }

    @Override
    public void connect(SocketFactory unused, String host, int port, int timeout) throws JSchException, IOException {
        channel = jump.getStreamForwarder(host, port);
        input = channel.getInputStream();
        output = channel.getOutputStream();
        try {
            channel.connect(timeout);
        } catch (JSchException e) {
            throw new JSchException("the jump host cannot or may not connect to it", e);
        }
    }

    @Override
    public InputStream getInputStream() {
        return requireNonNull(input);
    }

    @Override
    public OutputStream getOutputStream() {
        return requireNonNull(output);
    }

    @Override
    public @Nullable Socket getSocket() {
        return null;
    }

    @Override
    public void close() {
        if (channel != null) {
            channel.disconnect();
        }
    }
}
