package io.duckula.common.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZooKeeperSettingsTest {
    @TempDir
    Path conf;

    @Test
    void prefersTheOptionThenTheVariableThenTheFile() throws IOException {
        Files.writeString(
                conf.resolve("zk.properties"),
                "duckula.zk.rootpath = '/duckula2/' \r\nCommon.Others.ZooKeeper.constr=a:1, b:2\r\n"
                        + "common.others.zookeeper.sessionTimeoutMs=4000\r\n"
                        + "common.others.zookeeper.connectionTimeoutMs=null\r\n",
                StandardCharsets.UTF_16);
        Map<String, String> environment = Map.of("zk", "variable:1", "rootpath", "other");

        assertThat(ZooKeeperSettings.resolve(null, Map.of("zk", "null", "DUCKULA_ZK_AUTH", "None"), conf))
                .isEqualTo(new ZooKeeperSettings("a:1,b:2", "/duckula2", Duration.ofSeconds(4), Duration.ofSeconds(9)));
        assertThat(ZooKeeperSettings.resolve(null, environment, conf))
                .extracting(ZooKeeperSettings::address, ZooKeeperSettings::root)
                .containsExactly("variable:1", "/other");
        assertThat(ZooKeeperSettings.resolve("option:1", environment, conf).address())
                .isEqualTo("option:1");
    }

    @Test
    void readsTheFileOfDuckula2() throws IOException {
        Files.writeString(
                conf.resolve("zk.properties"),
                "#连接地址\r\ncommon.others.zookeeper.constr=a:1\r\ncommon.others.zookeeper.sleepTimeMs=10000\r\n"
                        + "common.others.zookeeper.maxRetries=5\r\n",
                Charset.forName("GBK"));

        assertThat(ZooKeeperSettings.resolve(null, Map.of(), conf).address()).isEqualTo("a:1");
    }

    @Test
    void needsOnlyAnAddress() {
        assertThat(ZooKeeperSettings.resolve("[::1]:2181", Map.of(), conf).root())
                .isEqualTo("/duckula");
        assertThatThrownBy(() -> ZooKeeperSettings.resolve(null, Map.of(), conf))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("No ZooKeeper is configured", "--zk", "zk.properties");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "host:port", "host:70000", "zk://host:2181", "a b:1", ":2181", "[::1"})
    void refusesMalformedAddresses(String address) {
        assertThatThrownBy(() -> ZooKeeperSettings.of(address, "/duckula")).isInstanceOf(InvalidInputException.class);
    }
}
