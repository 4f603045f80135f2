package io.duckula.task.binlog;

import io.duckula.task.connection.ServerVersion;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A server's role, as far as its replica status shows it.
 *
 * @param applying whether it applies what another server logs, and does not just wait for one that is gone
 * @param catchingUp whether it may yet apply more from there
 * @param applied how far it has applied the logs of others; empty if it has applied nothing
 */
public record Replication(boolean applying, boolean catchingUp, String applied, boolean readOnly) {
    private static final int NEW_WORDS_SINCE = 80022;

    public static Replication of(ServerBinlog server) {
        ServerVersion version = server.settings().version();
        List<Map<String, String>> channels = server.session().query(statusQuery(version));
        String readOnly = server.session().column("SELECT @@global.read_only").get(0);
        return new Replication(
                channels.stream().anyMatch(Replication::isApplying),
                channels.stream().anyMatch(Replication::isCatchingUp),
                channels.stream()
                        .filter(channel ->
                                !field(channel, "relay_source_log_file").isEmpty())
                        .map(channel ->
                                field(channel, "relay_source_log_file") + ":" + field(channel, "exec_source_log_pos"))
                        .collect(Collectors.joining(",")),
                !readOnly.equals("0") && !readOnly.equals("OFF"));
    }

    /** Without ALL, MariaDB shows only its unnamed channel. */
    public static String statusQuery(ServerVersion version) {
        if (version.mariaDb()) {
            return "SHOW ALL SLAVES STATUS";
        }
        return version.isMysqlSince(NEW_WORDS_SINCE) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
    }

    private static boolean isApplying(Map<String, String> channel) {
        return field(channel, "replica_sql_running").equals("Yes")
                && field(channel, "replica_io_running").equals("Yes");
    }

    private static boolean isCatchingUp(Map<String, String> channel) {
        return field(channel, "replica_sql_running").equals("Yes")
                && (!field(channel, "replica_io_running").equals("No")
                        || !field(channel, "read_source_log_pos").equals(field(channel, "exec_source_log_pos")));
    }

    private static String field(Map<String, String> channel, String name) {
        String oldName = name.replace("replica", "slave").replace("source", "master");
        return channel.getOrDefault(name, channel.getOrDefault(oldName, ""));
    }

    /** Whether nothing new can reach this server, as with a primary that was taken out of service. */
    public boolean isFrozen() {
        return readOnly && !catchingUp;
    }
}
