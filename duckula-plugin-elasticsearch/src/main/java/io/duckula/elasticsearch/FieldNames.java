package io.duckula.elasticsearch;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names of fields. */
final class FieldNames {
    /** The names that any supported server keeps for itself. */
    private static final Set<String> RESERVED = Set.of(
            "_all",
            "_data_stream_timestamp",
            "_doc",
            "_doc_count",
            "_feature",
            "_field_names",
            "_id",
            "_ignored",
            "_ignored_source",
            "_index",
            "_index_mode",
            "_inference_fields",
            "_nested_path",
            "_parent",
            "_primary_term",
            "_recovery_source",
            "_routing",
            "_score",
            "_seq_no",
            "_size",
            "_source",
            "_tier",
            "_ts_routing_hash",
            "_tsid",
            "_type",
            "_uid",
            "_version");

    private FieldNames() {}

    /** The column's own name, unless it has dots, which would mean nested objects, or is reserved. */
    static String of(String column) {
        String name = column.replace('.', '_');
        return RESERVED.contains(name) ? name + "_" : name;
    }

    /** The name itself, else one that differs only in case, as MySQL would find a column; else null. */
    static @Nullable String among(Set<String> names, String name) {
        return names.contains(name)
                ? name
                : names.stream().filter(name::equalsIgnoreCase).findFirst().orElse(null);
    }
}
