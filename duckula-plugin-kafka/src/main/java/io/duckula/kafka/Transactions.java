package io.duckula.kafka;

import io.duckula.kafka.support.KafkaAdmin;
import io.duckula.kafka.support.KafkaCodes;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import java.util.List;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;

/** Judges whether a cluster and its user can have transactions, where the producer would only time out or fail late. */
final class Transactions {
    private static final String LOG_TOPIC = "__transaction_state";
    private static final String LOG_REPLICAS = "transaction.state.log.replication.factor";

    private Transactions() {}

    /** Throws {@link FatalException} if the cluster has too few brokers to create the topic that holds its transactions. */
    static void requireLog(KafkaAdmin cluster) {
        TopicDefaults defaults = TopicDefaults.of(cluster);
        int replicas = Integer.parseInt(defaults.settings().getOrDefault(LOG_REPLICAS, "1"));
        if (replicas > defaults.brokers() && lacksLog(cluster)) {
            throw new FatalException(
                    KafkaCodes.FENCE,
                    "The writes of a former owner of the job cannot be kept out: that takes Kafka's transactions, and the cluster has "
                            + defaults.brokers() + " of the " + replicas + " brokers that their log needs.",
                    "Start the other brokers, or lower their " + LOG_REPLICAS
                            + " and transaction.state.log.min.isr, or give the" + " middleware `fence: false`.");
        }
    }

    private static boolean lacksLog(KafkaAdmin cluster) {
        try {
            return cluster.describe(LOG_TOPIC).isEmpty();
        } catch (FatalException hidden) {
            return false;
        }
    }

    /** Throws {@link FatalException} if the user may not use the ids of jobs. Brokers before 3.0 cannot be asked. */
    static void requireGrant(KafkaAdmin cluster) {
        try {
            cluster.request(
                    "use the transactional ids that start with duckula-",
                    admin -> admin.describeTransactions(List.of("duckula-")).all());
        } catch (DuckulaException e) {
            if (e.getCause() instanceof TransactionalIdAuthorizationException) {
                throw e;
            }
        }
    }
}
