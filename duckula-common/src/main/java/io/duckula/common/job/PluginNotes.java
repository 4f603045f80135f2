package io.duckula.common.job;

import io.duckula.common.JobCodes;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a job's plugins {@linkplain PluginContext#remember remember} from one run to the next. Thread-safe. */
public final class PluginNotes {
    /** Its name in the {@link JobStore}. */
    public static final String ENTRY = "notes";

    private static final int MAX_CHARACTERS = 100_000;

    record Stored(Map<String, String> notes) {}

    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);

    private final String jobName;
    private final JobStore store;

    PluginNotes(String jobName, JobStore store) {
        this.jobName = jobName;
        this.store = store;
    }

    @Nullable
    String get(String name) {
        return read().get(name);
    }

    synchronized void put(String name, String text) {
        Map<String, String> notes = new TreeMap<>(read());
        if (text.equals(notes.put(name, text))) {
            return;
        }
        long characters = notes.entrySet().stream()
                .mapToLong(note -> note.getKey().length() + note.getValue().length())
                .sum();
        if (characters > MAX_CHARACTERS) {
            throw new FatalException(
                    JobCodes.PLUGIN_DEFECT,
                    "With the note " + name + ", the plugins of " + jobName + " would remember over " + MAX_CHARACTERS
                            + " characters.",
                    "Have the plugin keep that much in its target.");
        }
        store.write(Map.of(ENTRY, FORM.write(new Stored(notes))), List.of());
    }

    private Map<String, String> read() {
        byte[] stored = store.read(ENTRY);
        return stored == null
                ? Map.of()
                : FORM.read(stored, "the plugins' notes of " + jobName).notes();
    }
}
