package io.duckula.task.binlog;

import io.duckula.common.mysql.ServerVersion;
import java.util.List;
import java.util.Map;

/**
 * A server's role, as far as its replica status shows it.
 *
 * @param isReplica whether it is set up to replicate from another server
 * @param catchingUp whether it may yet apply more from there
 */
public record Replication(boolean isReplica, boolean catchingUp, boolean readOnly) {
    private static final int NEW_WORDS_SINCE = 80022;

    public static Replication of(ServerBinlog server) {
        ServerVersion version = server.settings().version();
        List<Map<String, String>> channels = server.session()
                .query(version.isMysqlSince(NEW_WORDS_SINCE) ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS");
        String readOnly = server.session().column("SELECT @@global.read_only").get(0);
        return new Replication(
                !channels.isEmpty(),
                channels.stream().anyMatch(Replication::isCatchingUp),
                !readOnly.equals("0") && !readOnly.equals("OFF"));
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
