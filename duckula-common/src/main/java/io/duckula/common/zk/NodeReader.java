package io.duckula.common.zk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads nodes, from ZooKeeper itself or from a copy in memory. */
public interface NodeReader {
    /** A node's data, or null if there is no such node. */
    byte @Nullable [] read(String path);

    /** The sorted names of a node's children; none if there is no such node. */
    List<String> children(String path);
}
