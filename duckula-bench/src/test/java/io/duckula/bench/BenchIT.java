package io.duckula.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks at a tiny size that the benchmark accepts complete output and nothing else. It judges no speed. */
class BenchIT {
    private static final double TINY = 0.002;

    private static MysqlServer mysql;

    @BeforeAll
    static void startServer() {
        mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4).start();
    }

    @AfterAll
    static void closeServer() {
        if (mysql != null) {
            mysql.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void thePeersDrainEachWorkload(Workload workload) throws Exception {
        Backlog backlog = workload.write(mysql, TINY);

        Replay.check(Contender.stockConnector(), backlog, mysql);

        assertThat(backlog.changes()).isEqualTo(workload == Workload.A ? 2_000 : 400);
        assertThat(Measurement.take(Contender.stockConnector(), backlog).rowsPerSecond())
                .isPositive();
        assertThat(Measurement.take(Contender.wireLimit(), backlog).rowsPerSecond())
                .isPositive();
    }

    @Test
    void missingRowsAndWrongValuesAreRefused() throws Exception {
        Backlog written = Workload.B.write(mysql, TINY);
        Backlog longer = new Backlog(written.port(), written.from(), written.until(), written.changes() + 1);
        mysql.execute("SET sql_log_bin = 0", "UPDATE shop.orders SET buyer = 'another' WHERE id = 1");

        assertThatThrownBy(() -> Measurement.take(Contender.stockConnector(), longer))
                .hasMessageContaining("printed 400 lines, not 401");
        assertThatThrownBy(() -> Replay.check(Contender.stockConnector(), written, mysql))
                .hasMessageContaining("does not rebuild the table");
    }
}
