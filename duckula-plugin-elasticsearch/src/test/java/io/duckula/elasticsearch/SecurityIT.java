package io.duckula.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.sandbox.SearchServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecurityIT {
    @Test
    void tlsAndPasswordsWorkAndTheirFaultsAreExplained() {
        try (SearchServer server = SearchServer.startSecured();
                Rig rig = new Rig(server)) {
            assertThatThrownBy(rig::receiver).isInstanceOf(FatalException.class).hasMessageContaining("tls.ca");
            rig.options.put("tls.ca", server.certificate().toString());
            rig.options.putAll(Map.of("user", SearchServer.USER, "password", "not-the-password"));
            assertThatThrownBy(rig::receiver)
                    .isInstanceOf(FatalException.class)
                    .hasMessageContaining("user and password")
                    .hasMessageNotContaining("not-the-password");

            rig.options.put("password", server.password());
            rig.options.put("url", "https://localhost:" + server.port());
            assertThatThrownBy(rig::receiver).isInstanceOf(FatalException.class).hasMessageContaining("not trusted");
            rig.options.put("tls.mode", "verify_ca");
            assertThat(rig.admin().resolve(rig.name)).isNull();

            Table users = rig.table("users", "id INT");
            assertThat(rig.admin().check(rig.declaration, List.of(users)))
                    .allMatch(finding -> finding.severity() == Finding.Severity.OK);
            rig.create(users);
            rig.write(Rig.insert(3, users, "1"));
            List<Inspector.Entry> entries = new ArrayList<>();
            rig.inspector().scan(users, entries::addAll);
            assertThat(entries).hasSize(1);

            server.kill();
            assertThat(rig.send(Rig.insert(5, users, "1")).get(0)).isInstanceOf(RetriableException.class);
        }
    }
}
