package io.duckula.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.sshd.server.command.AbstractCommandSupport;

/** Runs one command for {@link SshDaemon} as OpenSSH does: through a shell, to its end even if the client leaves. */
final class SshCommand extends AbstractCommandSupport {
    private static final int FAILED = 255;

    private final ProcessBuilder shell;

    SshCommand(String command, ProcessBuilder shell) {
        super(command, null);
        this.shell = shell;
    }

    @Override
    public void run() {
        try {
            Process process = shell.start();
            pump(getInputStream(), process.getOutputStream(), true);
            Thread output = pump(process.getInputStream(), getOutputStream(), false);
            Thread errors = pump(process.getErrorStream(), getErrorStream(), false);
            output.join();
            errors.join();
            onExit(process.waitFor());
        } catch (IOException e) {
            onExit(FAILED, e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread pump(InputStream from, OutputStream to, boolean close) {
        Thread thread = new Thread(
                () -> {
                    try (OutputStream unused = close ? to : null) {
                        from.transferTo(to);
                        to.flush();
                    } catch (IOException e) {
                        log.debug("One end of a command's stream has gone.", e);
                    }
                },
                "ssh-pump");
        thread.start();
        return thread;
    }
}
