package io.duckula.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.change.Table;
import io.duckula.sandbox.testing.SharedServers;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an index name of its own on the shared server, and a simple table. */
abstract class SearchCase {
    Rig rig;
    Table users;

    @BeforeEach
    void openRig() {
        rig = new Rig(SharedServers.search());
        users = rig.table("users", "id INT", "name VARCHAR");
    }

    @AfterEach
    void closeRig() {
        if (rig != null) {
            rig.close();
        }
    }

    static void assertFailure(Object report, Class<? extends DuckulaException> type, String... fragments) {
        assertThat(report).isInstanceOf(type);
        assertThat(((Throwable) report).getMessage()).contains(fragments);
    }

    static void assertJson(JsonNode actual, String expected) {
        assertThat(actual).hasToString(expected.replace('\'', '"'));
    }
}
