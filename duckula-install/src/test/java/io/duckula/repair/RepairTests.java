package io.duckula.repair;

import static io.duckula.repair.RepairRig.TASK;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test one rig, and closes it. */
abstract class RepairTests {
    @TempDir
    Path data;

    RepairRig rig;

    /** Has a task load the table {@code t} into a target. */
    void load(Target target, String members) {
        rig = new RepairRig(data, target);
        rig.declareTask(rig.rules("t") + members);
        rig.start(TASK);
        rig.awaitEqual("t");
    }

    @AfterEach
    void closeTheRig() {
        if (rig != null) {
            rig.close();
        }
    }
}
