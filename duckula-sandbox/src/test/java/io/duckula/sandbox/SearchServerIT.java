package io.duckula.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class SearchServerIT {
    @Test
    void runsTheChosenBuildAndKeepsItsDocumentsOverACrash() {
        try (SearchServer server = SearchServer.start()) {
            assertThat(server.request("GET", "/_nodes/_local?filter_path=nodes.*.version", ""))
                    .contains(SearchBuild.chosen().version());
            server.request("PUT", "/books/_doc/1", "{\"title\":\"Dracula\"}");

            server.restart();

            assertThat(server.request("GET", "/books/_doc/1", "")).contains("Dracula");
            assertThatThrownBy(() -> server.request("GET", "/books/_doc/2", "")).hasMessageContaining("404");
        }
    }
}
