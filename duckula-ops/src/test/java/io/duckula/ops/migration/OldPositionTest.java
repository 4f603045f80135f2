package io.duckula.ops.migration;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OldPositionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            A:7          | false | A:1-7
            A:7          | true  | A:1-6
            A:7, B:3     | true  | A:1-6,B:1-3
            A:1,B:1-9:12 | true  | B:1-9:12
            A:1-7,B:3    | false | A:1-7,B:1-3
            A:1-7        | true  | binlog.000002:400
            A:1          | true  | binlog.000002:400
            ''           | false | binlog.000002:400
            """)
    void noTransactionThatMayBeUnsentIsSkipped(String gtids, boolean half, String position) {
        OldNode checkpoint = OldNode.parse(
                "pos/t",
                "{\"gtids\":\"%s\",\"fileName\":\"binlog.000002\",\"pos\":400,\"ishalf\":%b}"
                        .formatted(uuids(gtids), half));

        assertThat(OldPosition.of(checkpoint)).isEqualTo(uuids(position));
    }

    private static String uuids(String text) {
        return text.replace("A", "3e11fa47-71ca-11e1-9e33-c80aa9429562")
                .replace("B", "0b000000-71ca-11e1-9e33-c80aa9429562");
    }
}
