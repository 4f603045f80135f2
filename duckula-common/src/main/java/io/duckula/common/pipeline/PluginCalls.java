package io.duckula.common.pipeline;

import java.util.function.Supplier;

/** Runs plugin code under the plugin's class loader, which is where client libraries look for their own classes. */
public final class PluginCalls {
    private PluginCalls() {}

    /** Runs {@code code}, a call to {@code plugin} or to something it made, and returns the result. */
    public static <T> T call(Object plugin, Supplier<T> code) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        enter(plugin);
        try {
            return code.get();
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    /** Runs {@code code}, a call to {@code plugin} or to something it made. */
    public static void run(Object plugin, Runnable code) {
        call(plugin, () -> {
            code.run();
            return plugin;
        });
    }

    /** Switches without switching back; for the pipeline's thread, which does so before each call to a plugin. */
    static void enter(Object plugin) {
        Thread thread = Thread.currentThread();
        ClassLoader loader = plugin.getClass().getClassLoader();
        if (thread.getContextClassLoader() != loader) {
            thread.setContextClassLoader(loader);
        }
    }
}
