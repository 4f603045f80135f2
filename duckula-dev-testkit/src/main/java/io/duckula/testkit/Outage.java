package io.duckula.testkit;

import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** One crash of a target, which comes back in the background since a receiver may block until it does. */
final class Outage {
    private final ReceiverContract contract;
    private final FutureTask<Boolean> restart;

    Outage(ReceiverContract contract) {
        this.contract = contract;
        this.restart = new FutureTask<>(() -> {
            contract.restartTarget();
            return true;
        });
    }

    void begin() {
        try {
            contract.killTarget();
        } catch (Exception e) {
            throw new AssertionError("The target could not be killed", e);
        }
        new Thread(restart, "restart target").start();
    }

    void awaitEnd() throws Exception {
        restart.get(TestBatch.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
