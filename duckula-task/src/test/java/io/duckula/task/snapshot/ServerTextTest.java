package io.duckula.task.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class ServerTextTest {
    @Property(seed = "1")
    void aFloatComesBackFromItsTextAsADouble(@ForAll int bits) {
        float value = Float.intBitsToFloat(Integer.reverse(bits));
        if (Float.isFinite(value)) {
            byte[] text = Double.toString(value).replace('E', 'e').getBytes(UTF_8);

            assertThat(ServerText.widenedFloat(text, 0, text.length)).isEqualTo(value);
        }
    }

    @Property(seed = "1")
    void aTimestampComesBackFromItsTextInUtc(@ForAll @LongRange(min = 1, max = 0xFFFF_FFFFL * 1000) long millis) {
        LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC);
        byte[] text = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT)
                .format(time)
                .getBytes(UTF_8);

        assertThat(ServerText.epochSecond(text, 0)).isEqualTo(millis / 1000);
        assertThat(ServerText.wallClock(text, 0, text.length)).isEqualTo(time);
    }
}
