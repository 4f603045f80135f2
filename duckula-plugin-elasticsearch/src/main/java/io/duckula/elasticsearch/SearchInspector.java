package io.duckula.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Index;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads documents back. Comparing uses real-time gets, and refreshes only for the indexed values of a recent write. */
final class SearchInspector implements Inspector {
    private static final int GET_BYTES = 2 << 20;
    private static final int GET_ENTRIES = 1000;

    /** A server allows a query 1,024 clauses by default. */
    private static final int TERMS_PER_SEARCH = 500;

    private final SearchCluster cluster;
    private final SearchJob job;
    private final DocumentLayouts layouts;

    /** For each name that has no spec, the index that it first stood for. */
    private final Map<String, List<String>> firstBehind = new HashMap<>();

    private record Expected(int position, Row row, DocumentAddress address) {}

    SearchInspector(SearchCluster cluster, SearchJob job) {
        this.cluster = cluster;
        this.job = job;
        this.layouts = DocumentLayouts.forReading(cluster, job);
    }

    private DocumentLayout layout(Table table) {
        return layouts.of(table).get(0);
    }

    @Override
    public List<Comparison> compare(List<Change> reads) {
        List<Comparison> results =
                new ArrayList<>(Collections.nCopies(reads.size(), Comparison.found(List.of(), Change.NO_VERSION)));
        List<Expected> pending = new ArrayList<>();
        ByteSink sink = new ByteSink();
        long bytes = 0;
        for (int i = 0; i < reads.size(); i++) {
            Row row = reads.get(i).row();
            DocumentAddress address = layout(row.table()).address(row);
            if (address != null) {
                pending.add(new Expected(i, row, address));
                sink.clear();
                IntStream.range(0, row.table().columns().size())
                        .filter(row::hasValue)
                        .forEach(column -> row.writeText(column, sink));
                bytes += sink.size();
            }
            boolean last = i == reads.size() - 1 || !reads.get(i + 1).table().equals(row.table());
            if (!pending.isEmpty() && (last || bytes >= GET_BYTES || pending.size() >= GET_ENTRIES)) {
                compare(layout(row.table()), pending, results);
                pending.clear();
                bytes = 0;
            }
        }
        return results;
    }

    private void compare(DocumentLayout layout, List<Expected> expected, List<Comparison> results) {
        ArrayNode wanted = SearchJson.MAPPER.createArrayNode();
        for (Expected each : expected) {
            ObjectNode request = request(layout.index(), each.address()).put("_source", true);
            request.putArray("stored_fields").add("_ignored");
            wanted.add(request);
        }
        JsonNode stored = get(wanted);
        List<FieldFit> asked = layout.documents().fits().stream()
                .filter(IndexedValues::areWanted)
                .toList();
        Iterator<JsonNode> indexed = new IndexedValues(cluster, layout.index(), asked)
                .of(stored.valueStream()
                        .filter(found -> found.path("found").asBoolean())
                        .toList())
                .iterator();
        DocumentComparison comparison = new DocumentComparison(layout);
        for (int i = 0; i < expected.size(); i++) {
            Expected each = expected.get(i);
            JsonNode found = stored.path(i);
            results.set(
                    each.position(),
                    found.path("found").asBoolean()
                            ? Comparison.found(
                                            comparison.differences(each.row(), each.address(), found, indexed.next()),
                                            found.path("_version").asLong())
                                    .at(each.address()
                                            .labelIn(found.path("_index").asText()))
                                    .holding(() -> fieldsOf(found.path("_source")))
                            : Comparison.missing());
        }
    }

    private static Map<String, String> fieldsOf(JsonNode document) {
        Map<String, String> fields = new LinkedHashMap<>();
        document.propertyStream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> fields.put(
                        field.getKey(),
                        field.getValue().isValueNode()
                                ? field.getValue().asText()
                                : field.getValue().toString()));
        return fields;
    }

    private static ObjectNode request(String index, DocumentAddress address) {
        ObjectNode request = SearchJson.object().put("_index", index).put("_id", address.id());
        return address.routing() == null ? request : request.put("routing", address.routing());
    }

    private JsonNode get(ArrayNode wanted) {
        JsonNode documents = cluster.send("POST", "/_mget", SearchJson.object().set("docs", wanted))
                .orThrow("read documents")
                .path("docs");
        for (JsonNode document : documents) {
            if (document.has("error")) {
                // An item has no status of its own.
                Reply failure = new Reply(503, document);
                String index = document.path("_index").asText();
                throw switch (failure.type()) {
                    case "index_not_found_exception" -> ConcreteIndex.gone(index);
                    case "security_exception" -> new Reply(403, document).failure("read the index " + index);
                    default -> failure.failure("read the index " + index);
                };
            }
        }
        return documents;
    }

    @Override
    public String area(Table table) {
        DocumentLayout layout = layout(table);
        Relation relation = layout.relation();
        return layout.index() + (relation == null ? "" : "/" + relation.name());
    }

    /** It goes by the whole index, so a relation counts as empty only if all others are. */
    @Override
    public List<Boolean> areEmpty(List<Table> tables) {
        return forEachIndex(tables, name -> {
            String path = "/" + SearchCluster.encode(name);
            Reply refreshed = cluster.send("POST", path + "/_refresh", null);
            return refreshed.type().equals("index_not_found_exception")
                    || (refreshed.isOk()
                            && isEmpty(cluster.send("GET", path + "/_count?terminate_after=1", null)
                                    .orThrow("count the documents of " + name)));
        });
    }

    private static boolean isEmpty(JsonNode count) {
        JsonNode shards = count.path("_shards");
        return count.path("count").asLong(1) == 0
                && shards.path("successful").asInt() == shards.path("total").asInt();
    }

    @Override
    public List<String> stamps(List<Table> tables) {
        tables.stream()
                .map(table -> SearchRule.of(table.rule()).index())
                .distinct()
                .forEach(this::requireUnmoved);
        return forEachIndex(tables, name -> {
            ConcreteIndex index = ConcreteIndex.read(cluster, name);
            return index == null ? "" : index.settings().getOrDefault("index.uuid", "");
        });
    }

    /** A receiver stays with the index that it began with. */
    private void requireUnmoved(String name) {
        Index declared = job.declared(name);
        ConcreteIndex searched = ConcreteIndex.read(cluster, name);
        if (searched != null) {
            ConcreteIndex.requireBehind(
                    name,
                    searched,
                    declared != null
                            ? declared.concreteNames()
                            : firstBehind.computeIfAbsent(name, unused -> List.of(searched.name())));
        }
    }

    private <T> List<T> forEachIndex(List<Table> tables, Function<String, T> question) {
        Map<String, T> answers = new HashMap<>();
        return tables.stream()
                .map(table -> SearchRule.of(table.rule()).index())
                .map(name -> Optional.ofNullable(job.declared(name))
                        .flatMap(index -> index.concreteNames().stream().findFirst())
                        .orElse(name))
                .map(name -> answers.computeIfAbsent(name, question))
                .toList();
    }

    @Override
    public void scan(Table table, Consumer<List<Entry>> pages) {
        Scan.ofAll(cluster, layout(table)).run(pages);
    }

    @Override
    public boolean scanEmbedding(Table table, List<String> path, List<Row> keys, Consumer<List<Entry>> pages) {
        int step = Math.max(1, TERMS_PER_SEARCH / keys.get(0).table().columns().size());
        for (DocumentLayout layout : layouts.of(table)) {
            for (int from = 0; from < keys.size(); from += step) {
                Scan scan =
                        Scan.ofEmbedding(cluster, layout, path, keys.subList(from, Math.min(keys.size(), from + step)));
                if (scan == null) {
                    return false;
                }
                scan.run(pages);
            }
        }
        return true;
    }

    @Override
    public @Nullable Row keyOf(Entry entry, Table table) {
        StoredDocument document = (StoredDocument) entry;
        DocumentLayout layout = layout(table);
        if (layout.ids().isHashed(document.address().id())) {
            return keyFromSource(document, layout, table);
        }
        List<String> key =
                layout.ids().keyOf(document.address().id(), layout.key().size());
        if (key == null) {
            return null;
        }
        // A row of texts cannot say which of two TIMESTAMPs that print alike is meant.
        boolean marked = IntStream.range(0, key.size())
                .anyMatch(i -> table.columns().get(layout.key().get(i)).type() == ColumnType.TIMESTAMP
                        && !Dates.isMysqlForm(key.get(i)));
        return marked ? row(table, List.of(), List.of()) : row(table, layout.key(), key);
    }

    /** A field that keeps its column's text gives the key back. Otherwise the hash does not match, and the key stays unknown. */
    private Row keyFromSource(StoredDocument document, DocumentLayout layout, Table table) {
        JsonNode source = get(SearchJson.MAPPER.createArrayNode().add(request(document.index(), document.address())))
                .path(0)
                .path("_source");
        List<String> key = layout.key().stream()
                .map(column -> source.path(
                                Objects.requireNonNullElse(layout.documents().field(column), ""))
                        .asText())
                .toList();
        return layout.ids().of(key).equals(document.address().id())
                ? row(table, layout.key(), key)
                : row(table, List.of(), List.of());
    }

    private static Row row(Table table, List<Integer> columns, List<String> values) {
        @Nullable String[] all = new String[table.columns().size()];
        BitSet absent = new BitSet();
        absent.set(0, all.length);
        for (int i = 0; i < columns.size(); i++) {
            all[columns.get(i)] = values.get(i);
            absent.clear(columns.get(i));
        }
        return Row.of(table, all, absent);
    }

    /** Routing by a document's own id is the same as none. */
    @Override
    public boolean isEntryOf(Entry entry, Row row) {
        DocumentAddress stored = ((StoredDocument) entry).address();
        DocumentAddress right = layout(row.table()).address(row);
        return right != null
                && right.id().equals(stored.id())
                && Objects.requireNonNullElse(right.routing(), right.id())
                        .equals(Objects.requireNonNullElse(stored.routing(), stored.id()));
    }

    @Override
    public List<Entry> stillStored(Table table, List<Entry> entries) {
        List<Entry> stored = new ArrayList<>();
        for (int from = 0; from < entries.size(); from += GET_ENTRIES) {
            List<StoredDocument> asked = entries.subList(from, Math.min(entries.size(), from + GET_ENTRIES)).stream()
                    .map(StoredDocument.class::cast)
                    .toList();
            ArrayNode wanted = SearchJson.MAPPER.createArrayNode();
            // Some servers leave the routing out if no source is asked for, so a field that no document has is.
            for (StoredDocument each : asked) {
                ObjectNode request = request(each.index(), each.address());
                request.putArray("_source").add("_none");
                wanted.add(request);
            }
            JsonNode answers = get(wanted);
            for (int i = 0; i < asked.size(); i++) {
                StoredDocument old = asked.get(i);
                JsonNode found = answers.path(i);
                // Another routing may lead to the same shard, and the document there is then another entry.
                if (found.path("found").asBoolean()
                        && Objects.equals(
                                found.path("_routing").textValue(),
                                old.address().routing())) {
                    stored.add(new StoredDocument(
                            old.index(),
                            old.writeName(),
                            old.address(),
                            found.path("_version").asLong()));
                }
            }
        }
        return stored;
    }

    @Override
    public int remove(List<Entry> entries, long version) {
        if (entries.isEmpty()) {
            return 0;
        }
        Bulk bulk = new Bulk();
        for (Entry entry : entries) {
            StoredDocument document = (StoredDocument) entry;
            bulk.delete(0, document.index(), document.writeName(), document.address(), version);
        }
        String purpose = "delete orphans";
        List<Reply> items = bulk.items(cluster.sendBulk(bulk.lines()).orThrow(purpose));
        for (Reply item : items) {
            if (!BulkResults.succeeded(item) && !BulkResults.isConflict(item)) {
                throw item.failure(purpose);
            }
        }
        return (int) items.stream().filter(Reply::isOk).count();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
