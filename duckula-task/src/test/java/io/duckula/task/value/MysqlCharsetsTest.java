package io.duckula.task.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.FatalException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MysqlCharsetsTest {
    private static String decode(String charset, String hex) {
        byte[] bytes = HexFormat.of().parseHex("ff" + hex + "ff");
        return MysqlCharsets.decode(charset, bytes, 1, bytes.length - 2);
    }

    @Test
    void resolvesNames() {
        assertThat(MysqlCharsets.normalize("UTF8")).isEqualTo("utf8mb3");
        assertThat(MysqlCharsets.ofCollation("UTF8_general_ci")).isEqualTo("utf8mb3");
        assertThat(MysqlCharsets.ofCollation("binary")).isEqualTo("binary");
        assertThat(MysqlCharsets.ofCollation("uca1400_ai_ci")).isNull();
        assertThat(MysqlCharsets.ofCollationId(2304)).isEqualTo("utf8mb4");
        assertThat(MysqlCharsets.ofCollationId(1000)).isNull();
        assertThatThrownBy(() -> MysqlCharsets.decoder("klingon"))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("klingon");
    }

    @Test
    void keepsWhatTheJdkWouldDropOrChange() {
        assertThat(decode("latin1", "8180").codePoints()).containsExactly(0x81, 0x20AC);
        assertThat(decode("utf32", "0000feff00000041").codePoints()).containsExactly(0xFEFF, 0x41);
        assertThat(decode("utf16le", "fffe3dd800de").codePoints()).containsExactly(0xFEFF, 0x1F600);
        assertThat(decode("gbk", "955c27a140")).isEqualTo("昞'?");
    }

    @Test
    void replacesSurrogates() {
        assertThat(decode("utf8mb4", "61eda08062").codePoints()).containsExactly(0x61, 0xFFFD, 0x62);
        assertThat(decode("ucs2", "d800").codePoints()).containsExactly(0xFFFD);
    }

    @Property(seed = "1", tries = 1000)
    void anyBytesGiveValidUtf8(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = new byte[random.nextInt(7)];
        random.nextBytes(bytes);
        for (String charset : List.of("utf8mb4", "ucs2", "utf16", "utf32", "ascii", "sjis", "ujis", "gb18030")) {
            ByteSink sink = new ByteSink();
            MysqlCharsets.decoder(charset).write(bytes, 0, bytes.length, sink);
            assertThat(sink.toByteArray()).isEqualTo(sink.toString().getBytes(UTF_8));
        }
    }
}
