package io.duckula.ops.web.services;

import io.duckula.ops.console.ConsoleServices;
import org.apache.tapestry5.SymbolConstants;
import org.apache.tapestry5.commons.Configuration;
import org.apache.tapestry5.commons.MappedConfiguration;
import org.apache.tapestry5.commons.OrderedConfiguration;
import org.apache.tapestry5.http.TapestryHttpSymbolConstants;
import org.apache.tapestry5.http.services.ApplicationGlobals;
import org.apache.tapestry5.http.services.HttpServletRequestFilter;
import org.apache.tapestry5.http.services.HttpServletRequestHandler;
import org.apache.tapestry5.http.services.Response;
import org.apache.tapestry5.ioc.annotations.Contribute;
import org.apache.tapestry5.ioc.annotations.Decorate;
import org.apache.tapestry5.services.ClasspathAssetAliasManager;
import org.apache.tapestry5.services.ComponentRequestFilter;
import org.apache.tapestry5.services.ComponentRequestHandler;
import org.apache.tapestry5.services.ComponentSource;
import org.apache.tapestry5.services.Core;
import org.apache.tapestry5.services.RequestExceptionHandler;
import org.apache.tapestry5.services.ResponseRenderer;
import org.apache.tapestry5.services.compatibility.Compatibility;
import org.apache.tapestry5.services.compatibility.Trait;
import org.apache.tapestry5.services.javascript.JavaScriptStack;
import org.apache.tapestry5.services.javascript.StackExtension;
import org.apache.tapestry5.services.pageload.PagePreloader;
import org.apache.tapestry5.services.security.ClientWhitelist;
import org.apache.tapestry5.services.security.WhitelistAnalyzer;

/** Tapestry's configuration, which it finds by this name. */
public final class AppModule {
    private AppModule() {}

    public static void contributeApplicationDefaults(MappedConfiguration<String, Object> settings) {
        settings.add(SymbolConstants.SUPPORTED_LOCALES, "en,zh_CN");
        settings.add(SymbolConstants.APPLICATION_CATALOG, "classpath:io/duckula/ops/web/app.properties");
        settings.add(SymbolConstants.OMIT_GENERATOR_META, true);
        // Otherwise a link names the scheme that reached us, which behind a proxy is the wrong one.
        settings.add(SymbolConstants.SECURE_ENABLED, false);
        // Compressing would falsify a download's stated length, and let a page's length betray its CSRF token.
        settings.add(TapestryHttpSymbolConstants.GZIP_COMPRESSION_ENABLED, false);
        // Otherwise Tapestry writes files into the working directory.
        settings.add(SymbolConstants.RESTRICTIVE_ENVIRONMENT, true);
        // Tapestry's scripts come only to a page that imports a script or uses its Form.
        settings.add(SymbolConstants.INCLUDE_CORE_STACK, false);
        settings.add(SymbolConstants.JAVASCRIPT_INFRASTRUCTURE_PROVIDER, "jquery");
        settings.add(SymbolConstants.ENABLE_PAGELOADING_MASK, false);
        settings.add(SymbolConstants.DEFAULT_STYLESHEET, "classpath:META-INF/assets/console.css");
    }

    @Contribute(Compatibility.class)
    public static void leaveOutOldLibraries(MappedConfiguration<Trait, Boolean> traits) {
        traits.add(Trait.BOOTSTRAP_3, false);
        traits.add(Trait.SCRIPTACULOUS, false);
        traits.add(Trait.INITIALIZERS, false);
    }

    @Core
    @Contribute(JavaScriptStack.class)
    public static void useCurrentJquery(OrderedConfiguration<StackExtension> stack) {
        stack.override("font-awesome.css", null);
        stack.override(
                "jquery-library",
                StackExtension.library("classpath:META-INF/resources/webjars/jquery/3.7.1/jquery.min.js"));
    }

    @Contribute(ClasspathAssetAliasManager.class)
    public static void serveWebjars(MappedConfiguration<String, String> aliases) {
        aliases.add("webjars", "META-INF/resources/webjars");
    }

    /** Tapestry's own dashboard opens to any loopback client, and so to everyone behind a local proxy. */
    @Contribute(ClientWhitelist.class)
    public static void closeTheDashboard(OrderedConfiguration<WhitelistAnalyzer> analyzers) {
        analyzers.override("LocalhostOnly", null);
    }

    /** Loading a page takes seconds, which the first visitor should not wait for. It is not rendered. */
    @Contribute(PagePreloader.class)
    public static void loadTheFirstPagesAtTheStart(Configuration<String> pages) {
        pages.add("Login");
        pages.add("Index");
    }

    @Contribute(HttpServletRequestHandler.class)
    public static void pickTheLanguage(OrderedConfiguration<HttpServletRequestFilter> filters) {
        filters.add("Languages", new Languages());
    }

    @Contribute(ComponentRequestHandler.class)
    public static void refuseWithoutZooKeeper(
            OrderedConfiguration<ComponentRequestFilter> filters, ApplicationGlobals globals) {
        filters.add("ZooKeeperGuard", new ZooKeeperGuard(ConsoleServices.of(globals.getServletContext())));
    }

    @Decorate(serviceInterface = RequestExceptionHandler.class)
    public static RequestExceptionHandler showFailures(
            ComponentSource pages, ResponseRenderer renderer, Response response) {
        return new FailurePages(pages, renderer, response);
    }
}
