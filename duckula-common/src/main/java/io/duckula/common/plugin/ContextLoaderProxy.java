package io.duckula.common.plugin;

import io.duckula.plugin.Plugin;
import io.duckula.plugin.receiver.IndexAdmin;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plugin's class loader the thread's context class loader for each call to the plugin or to anything that it
 * opened, as {@link Plugin} promises. Being a proxy, it also covers methods that the SPI gains later.
 */
record ContextLoaderProxy(Object target, ClassLoader loader) implements InvocationHandler {
    private static final Set<Class<?>> WRAPPED_RESULTS =
            Set.of(Receiver.class, ReceiverPlugin.class, Inspector.class, IndexAdmin.class);

    /** A stand-in that has each of the target's SPI interfaces. */
    static <T> T wrap(Class<T> type, Object target, ClassLoader loader) {
        Set<Class<?>> interfaces = new LinkedHashSet<>();
        collectSpiInterfaces(target.getClass(), interfaces);
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), interfaces.toArray(Class<?>[]::new), new ContextLoaderProxy(target, loader)));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class && method.getName().equals("equals")) {
            return proxy == arguments[0];
        }
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            Object result = method.invoke(target, arguments);
            return result != null && WRAPPED_RESULTS.contains(method.getReturnType())
                    ? wrap(method.getReturnType(), result, loader)
                    : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private static void collectSpiInterfaces(Class<?> type, Set<Class<?>> found) {
        if (type.isInterface() && Objects.equals(type.getClassLoader(), Plugin.class.getClassLoader())) {
            found.add(type);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            collectSpiInterfaces(implemented, found);
        }
        Class<?> parent = type.getSuperclass();
        if (parent != null) {
            collectSpiInterfaces(parent, found);
        }
    }
}
