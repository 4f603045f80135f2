package io.duckula.scheduler.launch;

import io.duckula.plugin.Code;

/** The error codes for a server that cannot run jobs. */
public final class LaunchCodes {
    public static final Code SETUP = Code.of("server-setup");
    public static final Code UNINITIALISED = Code.of("server-uninitialised");
    public static final Code UNREACHABLE = Code.of("server-unreachable");
    public static final Code LOGIN = Code.of("server-login");
    public static final Code HOST_KEY = Code.of("server-host-key");
    public static final Code DISTRIBUTION = Code.of("server-distribution");
    public static final Code MEMORY = Code.of("server-memory");
    public static final Code DRAINED = Code.of("server-drained");
    public static final Code LOOPBACK_ZOOKEEPER = Code.of("server-zookeeper-address");
    public static final Code PROCESS_STAYS = Code.of("server-process-stays");
    public static final Code CLUSTER_UNREACHABLE = Code.of("helm-unreachable");
    public static final Code CLUSTER_SETUP = Code.of("helm-setup");
    public static final Code CLUSTER_BUSY = Code.of("helm-busy");
    public static final Code CLUSTER_PLUGINS = Code.of("helm-plugins");
    public static final Code OWN_ZOOKEEPER = Code.of("zookeeper-not-running");

    private LaunchCodes() {}
}
