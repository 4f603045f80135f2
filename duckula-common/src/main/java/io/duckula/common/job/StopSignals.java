package io.duckula.common.job;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns SIGTERM and SIGINT into a request to stop, so that a command ends in its own way and with its own exit code,
 * which a shutdown hook cannot give it. A second signal ends the process as usual.
 *
 * <p>The JDK supports {@code sun.misc.Signal} for this, but javac warns of any mention, hence the reflection.
 */
public final class StopSignals implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StopSignals.class);

    private final Runnable stop;
    private final Map<String, Object> previousHandlers = new HashMap<>();

    private StopSignals(Runnable stop) {
        this.stop = stop;
    }

    /** Until closed, has the first signal call {@code stop}, on a thread of the JVM's. */
    public static StopSignals handle(Runnable stop) {
        StopSignals signals = new StopSignals(stop);
        signals.install();
        return signals;
    }

    private synchronized void install() {
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo((Runnable) this::signalled);
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    Class.forName("sun.misc.SignalHandler"), MethodHandles.dropArguments(run, 0, Object.class));
            for (String name : List.of("TERM", "INT")) {
                previousHandlers.put(name, setHandler(name, handler));
            }
        } catch (ReflectiveOperationException unavailable) {
            LOG.warn("This JVM does not let signals be handled, so they will end the process without a clean stop.");
        }
    }

    private void signalled() {
        close();
        stop.run();
    }

    /** Gives the signals back their earlier meaning. */
    @Override
    public synchronized void close() {
        try {
            for (Map.Entry<String, Object> previous : previousHandlers.entrySet()) {
                setHandler(previous.getKey(), previous.getValue());
            }
            previousHandlers.clear();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("Cannot restore a signal handler that could be replaced", failure);
        }
    }

    private static Object setHandler(String name, Object handler) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Method handle = signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"));
        return handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
}
