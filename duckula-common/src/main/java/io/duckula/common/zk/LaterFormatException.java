package io.duckula.common.zk;

import io.duckula.plugin.FatalException;

/** What a later release has stored. Unlike damage, it must never be taken for absent, or be overwritten. */
public final class LaterFormatException extends FatalException {
    private static final long serialVersionUID = 1L;

    LaterFormatException(String what, int found, int latestKnown) {
        super(
                ZooKeeperCodes.LATER_FORMAT,
                "Cannot read " + what + ": a later duckula stored it in format " + found
                        + ", and this one reads up to format " + latestKnown + ".",
                "Upgrade duckula on this machine.");
    }
}
