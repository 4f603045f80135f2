package io.duckula.sandbox.testing;

import io.duckula.sandbox.ServerUnavailableException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * Skips, with the reason, a test whose server cannot be had; with {@code CI=true} the test fails instead. JUnit applies it
 * to every test method, {@code @BeforeAll} and {@code @BeforeEach} without being asked.
 */
public final class SkipWithoutServer
        implements TestExecutionExceptionHandler, LifecycleMethodExecutionExceptionHandler {
    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw judge(failure);
    }

    @Override
    public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw judge(failure);
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        throw judge(failure);
    }

    private static Throwable judge(Throwable failure) {
        return failure instanceof ServerUnavailableException unavailable ? skipOrFail(unavailable) : failure;
    }

    static RuntimeException skipOrFail(ServerUnavailableException unavailable) {
        return Boolean.parseBoolean(System.getenv("CI"))
                ? unavailable
                : new TestAbortedException(unavailable.getMessage(), unavailable);
    }
}
