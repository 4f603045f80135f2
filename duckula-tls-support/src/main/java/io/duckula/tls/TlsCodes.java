package io.duckula.tls;

import io.duckula.plugin.Code;

/** The codes of TLS failures and findings, for the source and every target. */
public final class TlsCodes {
    public static final Code FILES = Code.of("tls-files");
    public static final Code UNTRUSTED = Code.of("tls-untrusted");
    public static final Code UNVERIFIED = Code.of("tls-unverified");

    private TlsCodes() {}
}
