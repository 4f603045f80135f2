package io.duckula.elasticsearch;

import org.jspecify.annotations.Nullable;

/**
 * Where a document is within an index.
 *
 * @param routing the id of a child's parent, or what the rule's routing gives; otherwise null
 */
record DocumentAddress(String id, @Nullable String routing) {
    String labelIn(String index) {
        return index + "/" + id + (routing == null ? "" : " under " + routing);
    }
}
