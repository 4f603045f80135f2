package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredJsonTest {
    private static final StoredJson<Sample> FORM = new StoredJson<>(Sample.class, 2);

    record Sample(String name, String remark) {}

    @Test
    void writesTheFormatFirstAndNoNulls() {
        assertThat(new String(FORM.write(new Sample("表", null)), UTF_8)).isEqualTo("{\"format\":2,\"name\":\"表\"}");
    }

    @Test
    void readsEarlierFormatsAndSkipsUnknownMembers() {
        assertThat(read("{\"format\":1,\"name\":\"a\",\"later\":[1]}")).isEqualTo(new Sample("a", null));
    }

    @Test
    void refusesALaterFormat() {
        assertThatThrownBy(() -> read("{\"format\":3}")).hasMessageContainingAll("the sample", "format 3", "Upgrade");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{}", "{\"format\":1", "{\"format\":1,\"name\":{}}"})
    void refusesDamage(String json) {
        assertThatThrownBy(() -> read(json)).isInstanceOf(FatalException.class).hasMessageContaining("damaged");
    }

    private static Sample read(String json) {
        return FORM.read(json.getBytes(UTF_8), "the sample");
    }
}
