package io.duckula.plugin;

import io.duckula.plugin.change.Change;
import java.util.function.LongConsumer;

/** What the host offers a running plugin. The host implements it; every method is safe from any thread. */
public interface PluginContext {
    /** The job's name, such as {@code task/users}, for client ids and thread names. */
    String jobName();

    /** A counter that appears among the job's metrics; call the result with each increment. */
    LongConsumer counter(String name);

    /**
     * Raises a warning that stays on the job until a repair or an operator clears it. It is stored before this method
     * returns, so a checkpoint never passes the cause of a warning that was lost.
     *
     * @param key identifies the cause, such as {@code truncate:shop.orders}; a repeat replaces the earlier text
     */
    void warn(String key, String message, String cure);

    /**
     * A version that no change committed so far at the job's source exceeds, or {@link Change#NO_VERSION} if the job cannot
     * tell. A target that holds a higher one was written from elsewhere, and would ignore this source's changes. Each call
     * may ask the source, so keep the result, and ask again only on meeting a version above it.
     *
     * @throws RetriableException if the source cannot be reached now
     */
    default long sourceVersion() {
        return Change.NO_VERSION;
    }
}
