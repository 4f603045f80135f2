package io.duckula.e2e.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;

/** Runs a WAR under {@code /ops} until standard input ends. Its arguments are the WAR, a folder and a port. */
public final class TomcatMain {
    private TomcatMain() {}

    public static void main(String[] arguments) throws LifecycleException, IOException {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(Files.createDirectories(Path.of(arguments[1], "webapps"))
                .getParent()
                .toString());
        tomcat.setPort(Integer.parseInt(arguments[2]));
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.addWebapp("/ops", arguments[0]);
        tomcat.start();
        System.out.println("Tomcat has started.");
        System.in.readAllBytes();
        tomcat.stop();
        tomcat.destroy();
    }
}
