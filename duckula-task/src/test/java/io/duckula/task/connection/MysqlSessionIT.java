package io.duckula.task.connection;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.net.Address;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.net.ConnectionSettings.Tls;
import io.duckula.plugin.FatalException;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.tls.TlsMode;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class MysqlSessionIT {
    /** The server picks a login plugin at random for each unknown name, so it takes many to meet them all. */
    @Test
    void anUnknownUserIsARefusedLoginWhicheverPluginTheServerPretends() {
        Address address = new Address("127.0.0.1", SharedServers.mysql().port());
        for (int number = 0; number < 20; number++) {
            String user = "nobody" + number;
            ConnectionSettings settings = new ConnectionSettings(
                    List.of(address),
                    user,
                    () -> "secret",
                    new Tls(TlsMode.PREFERRED, null, null, null),
                    ZoneOffset.UTC);

            assertThatThrownBy(() -> MysqlSession.open(settings).close())
                    .isInstanceOf(FatalException.class)
                    .hasMessageContaining("refused the login of '" + user + "'");
        }
    }
}
