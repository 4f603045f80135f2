package io.duckula.plugin;

import io.duckula.plugin.change.Change;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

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
     * Says that the target may have lost or changed rows that it had acknowledged. A job that can repair its target does so, and any other raises a warning.
     *
     * @param kind a word for the cause, in lower-case letters and dashes, which is also the key of the warning
     * @param cure for the warning
     */
    default void drifted(String kind, String message, String cure) {
        warn(kind, message, cure);
    }

    /** What keeps the job's former owners from writing. Ask once for each receiver or inspector, and keep the result. */
    default Fence fence() {
        return Fence.unowned();
    }

    /**
     * Keeps a note for the job's later runs, such as which server took its writes. It is stored before this method returns.
     * A job's plugins share their notes, which may add up to 100,000 characters and must hold no secret. A command that is
     * no stored job forgets them, and so does a dump that begins anew.
     *
     * @param name should start with the plugin's name; a repeat replaces the earlier text
     * @throws RetriableException if the job's state cannot be reached now
     */
    default void remember(String name, String text) {}

    /**
     * What was last {@linkplain #remember remembered} under this name, or null.
     *
     * @throws RetriableException if the job's state cannot be reached now
     */
    default @Nullable String recall(String name) {
        return null;
    }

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

    /**
     * Runs a query on the job's source, once all that the source has logged so far is visible to it. The session is
     * read-only, and in the instance's time zone.
     *
     * @param parameters one for each {@code ?}: a String, a Number, a byte array or null
     * @return at most {@code maxRows} rows, each with its values as the server prints them, and bytes as Base64
     * @throws RetriableException if the source cannot be reached now
     * @throws FatalException if the source refuses the query, or the job has no instance
     */
    default List<List<@Nullable String>> query(String sql, List<? extends @Nullable Object> parameters, int maxRows) {
        throw new FatalException(
                Code.NEEDS_INSTANCE,
                jobName() + " has no instance in which a plugin could look something up.",
                "Give the job the field instance.");
    }
}
