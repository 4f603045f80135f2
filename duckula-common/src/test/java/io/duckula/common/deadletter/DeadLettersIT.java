package io.duckula.common.deadletter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.pipeline.Orders;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.BadRowException;
import io.duckula.sandbox.testing.SharedServers;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.junit.jupiter.api.Test;

class DeadLettersIT {
    private static final BadRowException REASON = new BadRowException("It does not fit.", "Change it.");

    @Test
    void aFullStoreTakesOnlyRepeatsAndARepeatOutlivesTheRemovalOfItsEarlierState() throws Exception {
        try (ZooKeeperSession session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("letters")))) {
            DeadLetters letters = new DeadLetters(session, "task", "t");
            letters.park(Orders.insert(1), REASON);
            DeadLetters.Stored first = letters.list().get(0);
            List<CuratorOp> others = new ArrayList<>();
            for (int count = 1; count < DeadLetters.MAX_LETTERS; count++) {
                others.add(session.client()
                        .transactionOp()
                        .create()
                        .forPath(session.layout().deadLetters("task", "t") + "/" + count));
            }
            session.client().transaction().forOperations(others);

            assertThatThrownBy(() -> letters.park(Orders.insert(2), REASON))
                    .isInstanceOf(BadRowException.class)
                    .hasMessageContainingAll(
                            "It does not fit.", "1000 dead letters", "duckula dead-letters task t --replay");
            letters.park(Orders.insert(1), REASON);
            assertThat(letters.remove(first)).isFalse();
        }
    }
}
