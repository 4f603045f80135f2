package io.duckula.common.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import org.junit.jupiter.api.Test;

class PluginNotesTest {
    private final JobStore store = new MemoryJobStore();
    private final PluginNotes notes = new PluginNotes("task/t", store);

    @Test
    void aLaterRunHasTheLastTextOfEachNote() {
        notes.put("a", "first");
        notes.put("b", "两\n行");
        notes.put("a", "second");

        PluginNotes later = new PluginNotes("task/t", store);

        assertThat(later.get("a")).isEqualTo("second");
        assertThat(later.get("b")).isEqualTo("两\n行");
        assertThat(later.get("c")).isNull();
    }

    @Test
    void tooMuchIsRefusedAndTheRestKept() {
        String mostThatFits = "\0".repeat(99_999);
        notes.put("a", mostThatFits);

        assertThatThrownBy(() -> notes.put("b", ""))
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll("note b", "task/t");
        assertThat(notes.get("a")).isEqualTo(mostThatFits);
        assertThat(notes.get("b")).isNull();
    }
}
