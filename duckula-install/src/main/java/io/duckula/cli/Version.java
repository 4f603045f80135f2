package io.duckula.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import picocli.CommandLine.IVersionProvider;

/** The version that Maven recorded in this jar. */
final class Version implements IVersionProvider {
    private static final String RECORD = "/META-INF/maven/io.duckula/duckula-install/pom.properties";

    @Override
    public String[] getVersion() throws IOException {
        Properties properties = new Properties();
        try (InputStream record = Version.class.getResourceAsStream(RECORD)) {
            if (record != null) {
                properties.load(record);
            }
        }
        return new String[] {"duckula " + properties.getProperty("version", "(not packaged)")};
    }
}
