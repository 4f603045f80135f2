package io.duckula.task.source;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;

/** A server keeps changes of captured tables out of its binlog. */
final class UnloggedException extends FatalException {
    private static final long serialVersionUID = 1L;

    private final String warningKey;

    UnloggedException(Code code, String warningKey, String problem, String cure) {
        super(code, problem, cure + " If a task has run on this server meanwhile, run `duckula resync ID` afterwards.");
        this.warningKey = warningKey;
    }

    /** The key of the warning that outlasts the cure, since the target still lacks what was missed. */
    String warningKey() {
        return warningKey;
    }
}
