package io.duckula.faults;

/** The kinds of fault; {@link Injector} brings them about. */
enum Fault {
    KILL_JOB,
    RESTART_MYSQL,
    STOP_REDIS,
    FREEZE_CONSOLE,
    STOP_ELASTICSEARCH,
    CUT_LINK,
    EXPIRE_SESSIONS,
    FREEZE_JOB,
    FAIL_OVER_MYSQL,
    UNWRITABLE_DATA,
    STOP_KAFKA,
    KILL_CONSOLE,
    STALL_LINK,
    STOP_ZOOKEEPER
}
