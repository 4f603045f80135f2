package io.duckula.elasticsearch;

import static java.util.Objects.requireNonNull;

import co.elastic.clients.elasticsearch._types.Time;
import co.elastic.clients.elasticsearch._types.query_dsl.Query;
import co.elastic.clients.elasticsearch.core.search.ResponseBody;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.receiver.Inspector;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the documents of one relation, or of a whole index, with a scroll: the one way that all servers share. */
record Scan(SearchCluster cluster, DocumentLayout layout) {
    private static final Logger LOG = LoggerFactory.getLogger(Scan.class);
    private static final int PAGE_SIZE = 1000;
    private static final Time KEEP_ALIVE = Time.of(time -> time.time("10m"));

    void run(Consumer<List<Inspector.Entry>> pages) {
        String purpose = "scan the index " + layout.index();
        cluster.call(purpose, client -> client.indices().refresh(refresh -> refresh.index(layout.index())));
        ResponseBody<Void> page = cluster.call(
                purpose,
                client -> client.search(
                        search -> search.index(layout.index())
                                .query(query())
                                .source(source -> source.fetch(false))
                                .version(true)
                                .sort(sort -> sort.field(field -> field.field("_doc")))
                                .size(PAGE_SIZE)
                                .scroll(KEEP_ALIVE),
                        Void.class));
        try {
            for (List<Inspector.Entry> entries = entries(page); !entries.isEmpty(); entries = entries(page)) {
                pages.accept(entries);
                String id = page.scrollId();
                page = cluster.call(
                        purpose,
                        client -> client.scroll(scroll -> scroll.scrollId(id).scroll(KEEP_ALIVE), Void.class));
            }
        } finally {
            release(page.scrollId());
        }
    }

    private Query query() {
        Relation relation = layout.relation();
        return Query.of(query -> relation == null
                ? query.matchAll(all -> all)
                : query.term(term -> term.field(relation.field()).value(relation.name())));
    }

    private List<Inspector.Entry> entries(ResponseBody<Void> page) {
        if (page.timedOut()
                || page.shards().successful().intValue() < page.shards().total().intValue()) {
            throw new RetriableException(
                    SearchCodes.UNAVAILABLE,
                    "Not every shard of the index " + layout.index() + " answered a scan.",
                    "Check the cluster's health.");
        }
        return page.hits().hits().stream()
                .<Inspector.Entry>map(hit -> new StoredDocument(
                        layout.index(),
                        layout.writeName(),
                        new DocumentAddress(requireNonNull(hit.id()), hit.routing()),
                        requireNonNull(hit.version())))
                .toList();
    }

    private void release(@Nullable String id) {
        try {
            if (id != null) {
                cluster.call("end a scan", client -> client.clearScroll(clear -> clear.scrollId(id)));
            }
        } catch (DuckulaException e) {
            LOG.debug("The scroll is left to expire. {}", e.problem());
        }
    }
}
