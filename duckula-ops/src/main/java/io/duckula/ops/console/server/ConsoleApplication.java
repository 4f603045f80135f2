package io.duckula.ops.console.server;

import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.common.secret.Secrets;
import io.duckula.ops.api.ApiServlet;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.guard.Guard;
import io.duckula.ops.console.guard.Paths;
import io.duckula.plugin.FatalException;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.SessionCookieConfig;
import jakarta.servlet.SessionTrackingMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;

/** Sets the console up in a servlet context, the same way in every container. */
final class ConsoleApplication {
    private static final int UPLOAD_BYTES_IN_MEMORY = 64 << 10;

    private ConsoleApplication() {}

    static void install(ServletContext context, ConsoleServices services) {
        ConsoleSettings settings = services.settings();
        Secrets secrets = services.specs().secrets();
        // A key of its own would set this console against the machines that have the installation's.
        if (secrets.keyId() == null && !services.session().showsAKey()) {
            secrets.createKey();
        }
        FirstUser.ensure(services.users(), services.installation(), settings.get("first.password"));
        context.setAttribute(ConsoleServices.class.getName(), services);
        configureSessions(context, settings);
        services.startScheduler();
        services.session().warnIfOpen();

        context.setInitParameter("tapestry.app-package", "io.duckula.ops.web");
        // Tapestry deserialises what forms send back, and trusts it for this signature.
        context.setInitParameter("tapestry.hmac-passphrase", secrets.deriveOrStandIn("console forms"));

        EnumSet<DispatcherType> requests = EnumSet.of(DispatcherType.REQUEST);
        context.addFilter("guard", new Guard(services)).addMappingForUrlPatterns(requests, true, "/*");
        // Tapestry finds AppModule by this filter's name.
        context.addFilter("app", new PagesFilter()).addMappingForUrlPatterns(requests, true, "/*");

        context.addServlet("api", new ApiServlet()).addMapping(Paths.API + "/*", Paths.HEALTH + "/*", Paths.METRICS);
        ServletRegistration.Dynamic pages = context.addServlet("pages", new NotFoundServlet());
        pages.addMapping("/");
        // With this, a page reads an uploaded file by HttpServletRequest.getPart, and other fields as usual.
        pages.setMultipartConfig(new MultipartConfigElement(
                uploads(services.installation()).toString(),
                settings.maxUploadBytes(),
                settings.maxUploadBytes(),
                UPLOAD_BYTES_IN_MEMORY));
    }

    private static void configureSessions(ServletContext context, ConsoleSettings settings) {
        context.setSessionTimeout(settings.sessionMinutes());
        context.setSessionTrackingModes(EnumSet.of(SessionTrackingMode.COOKIE));
        SessionCookieConfig cookie = context.getSessionCookieConfig();
        cookie.setName("duckula-session");
        cookie.setHttpOnly(true);
        cookie.setAttribute("SameSite", "Lax");
    }

    private static Path uploads(Installation installation) {
        Path folder = installation.data().resolve("tmp").resolve("uploads");
        try {
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot create " + folder + " (" + e + ").",
                    "Make DUCKULA_DATA writable.",
                    e);
        }
    }
}
