package io.duckula.ops.console.server;

import io.duckula.ops.console.guard.PageGuardModule;
import io.duckula.ops.console.guard.Paths;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.tapestry5.TapestryFilter;

/** Tapestry, with its guard, for every request that is not meant for the API. */
final class PagesFilter implements Filter {
    private final TapestryFilter tapestry = new TapestryFilter() {
        @Override
        protected Class<?>[] provideExtraModuleClasses(ServletContext context) {
            return Stream.<Class<?>>concat(
                            Stream.<Class<?>>of(super.provideExtraModuleClasses(context)),
                            Stream.of(PageGuardModule.class))
                    .toArray(Class<?>[]::new);
        }
    };

    @Override
    public void init(FilterConfig config) throws ServletException {
        ClassFileLimit.lift();
        tapestry.init(config);
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (Paths.isForPrograms((HttpServletRequest) request)) {
            chain.doFilter(request, response);
        } else {
            tapestry.doFilter(request, response, chain);
        }
    }

    @Override
    public void destroy() {
        tapestry.destroy();
    }
}
