package io.duckula.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.duckula.common.zk.StoredJson;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A kind of stored JSON.
 *
 * @param name that of its fixtures, which never changes
 * @param type the record that holds it now, without its package
 * @param nodes matches its paths under ZooKeeper's root; empty for a file
 */
record StoredForm(String name, String type, String nodes) {
    private static final String JOB = "jobs/[^/]+/[^/]+/";

    static final List<StoredForm> ALL = List.of(
            new StoredForm("spec", "SpecStore$Stored", "specs/.+/.+"),
            new StoredForm("lock", "LockNodeData", JOB + "lock/.+"),
            new StoredForm("lock-holder", "Contender", ""),
            new StoredForm("order", "JobControl$Order", JOB + "order"),
            new StoredForm("stop", "StopRequests$Request", JOB + "stop"),
            new StoredForm("status", "StoredStatus", JOB + "status"),
            new StoredForm("owners", "OwnerList", JOB + "owners"),
            new StoredForm("requests", "Requests$Stored", JOB + "(requests|results)"),
            new StoredForm("pause", "JobPause$Stored", JOB + "pause"),
            new StoredForm("tables", "Inventory$Stored", JOB + "state/tables"),
            new StoredForm("ddl-intent", "DdlIntent", JOB + "state/ddl"),
            new StoredForm("warnings", "WarningList", JOB + "warnings"),
            new StoredForm("dead-letter", "DeadLetter", JOB + "dead-letters/.+"),
            new StoredForm("filters", "FilterEdits$LastRun", JOB + "state/filters"),
            new StoredForm("plugin-notes", "PluginNotes$Stored", JOB + "state/notes"),
            // The nodes of a task that reads PostgreSQL are known by its id.
            new StoredForm("wal-checkpoint", "WalCheckpoint", "jobs/task/wal/state/checkpoint"),
            new StoredForm("history", "JobHistory", JOB + "history"),
            new StoredForm("named-key", "KeyHandover$Named", ""),
            new StoredForm("restored", "Restored", ""),
            new StoredForm("alerts", "Alerts$Told", ""),
            new StoredForm("backup", "BackupFile$Line", ""),
            new StoredForm("commit-id", "CommitLog$Id", JOB + "state/commit"),
            new StoredForm("commit", "CommitLog$Commit", ""),
            new StoredForm("stream", "StreamState", ""),
            new StoredForm("stream-folder", "FolderStore$Stored", ""),
            new StoredForm("wal-catalog", "WatchedTables", JOB + "state/catalog"),
            new StoredForm("wal-replication", "TaskSlot$Made", JOB + "state/replication"),
            new StoredForm("wal-dump-start", "PgDumpStart", JOB + "state/wal-start"),
            new StoredForm("wal-version-base", "WalVersions$Stored", "instances/[^/]+/wal-versions"),
            new StoredForm("checkpoint", "Checkpoint", JOB + "state/checkpoint"),
            new StoredForm("positions", "PositionHistory", JOB + "state/positions"),
            new StoredForm("schema-segment", "SchemaSegments$Stored", JOB + "state/schema-.+"),
            new StoredForm("consumer-start", "StoredStart", "jobs/consumer/[^/]+/state/start"),
            new StoredForm("dump-start", "DumpStart", "jobs/dump/[^/]+/state/start"),
            new StoredForm("dump-progress", "DumpProgress", JOB + "state/progress"),
            new StoredForm("verifications", "VerifyHistory$Stored", JOB + "verifications"),
            new StoredForm("version-base", "VersionBase$Stored", "instances/[^/]+/versions"),
            new StoredForm("index", "IndexState", "indexes/[^/]+"),
            new StoredForm("index-writer", "IndexStore$Writer", "indexes/[^/]+/writers/.+"),
            new StoredForm("assignment", "Assignment", "fleet/assignments/.+"),
            new StoredForm("server-health", "ServerNodes$Condition", "fleet/health/.+"),
            new StoredForm("hash-key", "HashKey$Stored", "hash-key"),
            new StoredForm("accounts", "Accounts", "console/accounts"),
            new StoredForm("audit-entry", "AuditLog$Entry", "console/audit/.+"),
            new StoredForm("pid-file", "DetachedProcess$Identity", ""));

    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.duckula");

    /** Every form that the product declares, by its {@link #type}. */
    static final Map<String, StoredJson<Object>> DECLARED = declared();

    @SuppressWarnings("unchecked")
    private static Map<String, StoredJson<Object>> declared() {
        Map<String, StoredJson<Object>> declared = new TreeMap<>();
        PRODUCT.get(StoredJson.class).getFieldsWithTypeOfSelf().forEach(holder -> {
            try {
                Field field = holder.reflect();
                field.setAccessible(true);
                StoredJson<Object> codec = (StoredJson<Object>) field.get(null);
                StoredJson<Object> other = declared.put(codec.type().getName().replaceFirst(".*\\.", ""), codec);
                assertThat(other).as("a second form of the same name").isNull();
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        });
        return declared;
    }

    static StoredForm named(String name) {
        return ALL.stream()
                .filter(form -> form.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The released form " + name + " is no longer read."));
    }

    StoredJson<Object> codec() {
        assertThat(DECLARED).as("the product's stored forms").containsKey(type);
        return DECLARED.get(type);
    }

    /** Readers skip what they do not know, so only writing the value again shows that each member has reached it. */
    void assertReadsEveryMember(byte[] stored) {
        ObjectNode members = (ObjectNode) Release.parse(stored);
        members.remove("format");
        assertHolds(name, Release.parse(codec().write(codec().read(stored, name))), members);
    }

    /** Objects may have gained members, and arrays items at their end. */
    static void assertHolds(String path, JsonNode now, JsonNode released) {
        if (released.isObject() && now.isObject()) {
            released.forEachEntry((member, value) -> assertHolds(path + "." + member, now.path(member), value));
        } else if (released.isArray() && now.isArray()) {
            for (int index = 0; index < released.size(); index++) {
                assertHolds(path + "[" + index + "]", now.path(index), released.get(index));
            }
        } else {
            assertThat(now.toString()).as(path).isEqualTo(released.toString());
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
