package io.duckula.faults;

import java.util.List;

/** The jobs of a {@link Deployment}, each with the link to its target. */
enum Job {
    SEARCH("task", "search", Link.ELASTICSEARCH),
    BUS("task", "bus", Link.KAFKA),
    RELAY("consumer", "relay", Link.ELASTICSEARCH),
    CACHE("task", "cache", Link.REDIS),
    COPY("task", "copy", Link.COPY),
    POSTGRES("task", "postgres", Link.POSTGRES),
    COMPACTED("task", "compacted", Link.KAFKA),
    CACHE_RELAY("consumer", "cache", Link.REDIS),
    COPY_RELAY("consumer", "copy", Link.COPY),
    POSTGRES_RELAY("consumer", "postgres", Link.POSTGRES),
    SEARCH_DUMP("dump", "search", Link.ELASTICSEARCH),
    BUS_DUMP("dump", "bus", Link.KAFKA),
    CACHE_DUMP("dump", "cache", Link.REDIS);

    static final List<Job> DUMPS = List.of(SEARCH_DUMP, BUS_DUMP, CACHE_DUMP);

    final String kind;
    final String id;
    final Link target;

    Job(String kind, String id, Link target) {
        this.kind = kind;
        this.id = id;
        this.target = target;
    }

    @Override
    public String toString() {
        return kind + " " + id;
    }
}
