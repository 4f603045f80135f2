package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The processes that hold a lock or wait for one: jobs, their standbys, commands, and consoles in their election. */
public final class LockHolders {
    /** What a lock node's {@code protocol} says from 4.1 on: that its process restricts the nodes that it creates. */
    public static final int PROTOCOL = 2;

    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * One process at one lock.
     *
     * @param description as in {@code task/users (process 71 on db1)}
     */
    public record Holder(String path, String description, boolean isRelease400) {}

    private LockHolders() {}

    /** What a console's node in the scheduler's election holds. */
    public static String consoleId(String host, long pid) {
        return JSON.createObjectNode()
                .put("host", host)
                .put("pid", pid)
                .put("protocol", PROTOCOL)
                .toString();
    }

    /** Whether a console, or a process of any job, is there. */
    public static boolean any(ZooKeeperSession session) {
        return !all(session).isEmpty();
    }

    static List<Holder> all(ZooKeeperSession session) {
        ZooKeeperPaths layout = session.layout();
        Map<String, String> names = new TreeMap<>();
        String election = layout.fleet("leader");
        session.children(election).forEach(node -> names.put(election + "/" + node, "a console"));
        for (String kind : session.children(layout.jobs())) {
            for (String id : session.children(layout.jobs() + "/" + kind)) {
                String lock = layout.lock(kind, id);
                session.children(lock).forEach(node -> names.put(lock + "/" + node, kind + "/" + id));
            }
        }
        Map<String, byte[]> contents = BulkRead.of(session, names.keySet());
        List<Holder> holders = new ArrayList<>();
        names.keySet().retainAll(contents.keySet());
        names.forEach((path, name) -> holders.add(holder(path, name, contents.get(path))));
        return holders;
    }

    private static Holder holder(String path, String name, byte @Nullable [] content) {
        String text = content == null ? "" : new String(content, UTF_8);
        JsonNode members = parse(text);
        // A console of 4.0.0 writes HOST:PID.
        String process = members.has("pid")
                ? "process " + members.path("pid").asText() + " on "
                        + members.path("host").asText()
                : text.replaceFirst("(.*):([0-9]+)$", "process $2 on $1");
        return new Holder(path, name + " (" + process + ")", !members.has("protocol"));
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }
}
