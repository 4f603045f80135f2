package io.duckula.common.zk;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.JobCodes;
import io.duckula.plugin.RetriableException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Reads persistent nodes with all that lies under them. */
public final class NodeTree {
    private static final int MOST_LOOKS = 100;

    /** One node as it was read. */
    @SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
    public record Node(String path, byte[] data, Stat stat) {}

    private NodeTree() {}

    /** In the order of their creation, so parents come first. A node that {@code skipped} accepts is left out with its children. */
    public static List<Node> read(ZooKeeperSession session, String top, Predicate<String> skipped) {
        List<Node> nodes = new ArrayList<>();
        List<String> level = List.of(top);
        while (!level.isEmpty()) {
            List<String> next = new ArrayList<>();
            BulkRead.withStats(session, level.stream().filter(skipped.negate()).toList())
                    .forEach((path, answer) -> {
                        if (answer.getStat().getEphemeralOwner() == 0) {
                            nodes.add(new Node(
                                    path, requireNonNullElse(answer.getData(), new byte[0]), answer.getStat()));
                            if (answer.getStat().getNumChildren() > 0) {
                                session.children(path).forEach(child -> next.add(path + "/" + child));
                            }
                        }
                    });
            level = next;
        }
        nodes.sort(Comparator.comparingLong(node -> node.stat.getCzxid()));
        return nodes;
    }

    /** As {@link #read}, and as they all were at one moment. It reads until a second look finds nothing changed. */
    public static List<Node> readAtOnce(ZooKeeperSession session, String top, Predicate<String> skipped) {
        for (int look = 0; look < MOST_LOOKS; look++) {
            List<Node> nodes = read(session, top, skipped);
            Map<String, CuratorEvent> now =
                    BulkRead.acls(session, nodes.stream().map(Node::path).toList());
            if (nodes.stream().allMatch(node -> isUnchanged(node.stat, now.get(node.path)))) {
                return nodes;
            }
        }
        throw new RetriableException(
                JobCodes.BUSY,
                "The nodes under " + top + " changed during each of " + MOST_LOOKS + " reads.",
                "Try again nearer to ZooKeeper, or stop that job meanwhile.");
    }

    private static boolean isUnchanged(Stat before, @Nullable CuratorEvent now) {
        return now != null
                && now.getStat().getMzxid() == before.getMzxid()
                && now.getStat().getPzxid() == before.getPzxid();
    }
}
