package io.duckula.sandbox;

import io.duckula.plugin.FatalException;

/** A server cannot be had on this machine: a tool is missing, a download failed, or there is no build for it. */
public final class ServerUnavailableException extends FatalException {
    private static final long serialVersionUID = 1L;

    ServerUnavailableException(String problem, String cure) {
        super(problem, cure);
    }
}
