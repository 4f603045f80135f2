package io.duckula.engine.code;

import io.duckula.plugin.Code;

/** The codes of the failures of verify, repair, reindex and the other operations. docs/troubleshooting.md explains each. */
public final class OperationCodes {
    public static final Code DUMP_BLOCKED = Code.of("dump-blocked");

    public static final Code FILE_NOT_WRITTEN = Code.of("file-not-written");
    public static final Code HASH_RENAMED = Code.of("hash-renamed");
    public static final Code INDEX_INSTANCE_UNLISTED = Code.of("index-instance-unlisted");
    public static final Code INDEX_NOT_CREATED = Code.of("index-not-created");
    public static final Code INDEX_TABLE_MISSING = Code.of("index-table-missing");
    public static final Code INDEX_TAKEN = Code.of("index-taken");
    public static final Code LOOKUP_NO_TABLE = Code.of("lookup-no-table");
    public static final Code REINDEX_DIFFERS = Code.of("reindex-differs");
    public static final Code REINDEX_OVERTAKEN = Code.of("reindex-overtaken");
    public static final Code SECRET_KEYS_MIXED = Code.of("secret-keys-mixed");
    public static final Code TYPES_UNKNOWN = Code.of("types-unknown");
    public static final Code VERIFY_IMPOSSIBLE = Code.of("verify-impossible");
    public static final Code WRITER_BEHIND = Code.of("writer-behind");
    public static final Code UNIQUE_CLASH = Code.of("unique-clash");

    private OperationCodes() {}
}
