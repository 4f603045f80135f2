package io.duckula.task.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class Utf8CheckTest {
    /** The first and the last byte of every range that the standard tells apart. */
    private static final byte[] BORDERS = HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff");

    @Test
    void agreesWithTheJdkOnEveryFourBytesAtTheBorders() {
        int kinds = BORDERS.length;
        assertThat(IntStream.range(0, kinds * kinds * kinds * kinds)
                        .mapToObj(n -> new byte[] {
                            BORDERS[n % kinds],
                            BORDERS[n / kinds % kinds],
                            BORDERS[n / kinds / kinds % kinds],
                            BORDERS[n / kinds / kinds / kinds]
                        })
                        .filter(bytes -> Utf8Check.isValid(bytes, 0, 4) != jdkAccepts(bytes, 0, 4))
                        .map(HexFormat.of()::formatHex))
                .isEmpty();
    }

    @Property(tries = 500, seed = "8")
    void agreesWithTheJdkOnAnyPartOfDamagedText(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = "plain text of some length é 订单 and more of it \uD83D\uDE00 to the end".getBytes(UTF_8);
        if (random.nextBoolean()) {
            bytes[random.nextInt(bytes.length)] = BORDERS[random.nextInt(BORDERS.length)];
        }
        int start = random.nextInt(bytes.length);
        int end = random.nextInt(start, bytes.length + 1);

        assertThat(Utf8Check.isValid(bytes, start, end)).isEqualTo(jdkAccepts(bytes, start, end));
    }

    private static boolean jdkAccepts(byte[] bytes, int start, int end) {
        return !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(bytes, start, end - start), CharBuffer.allocate(bytes.length), true)
                .isError();
    }
}
