package io.duckula.sandbox;

import io.duckula.plugin.InvalidInputException;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The search servers that the sandbox can start. Elasticsearch needs only Maven; OpenSearch needs micromamba. */
public enum SearchBuild {
    ELASTICSEARCH_7("7", "7.17.29"),
    ELASTICSEARCH_8("8", "8.19.5"),
    ELASTICSEARCH_9("9", "9.2.0"),
    OPENSEARCH_2("opensearch", "2.19.1");

    private final String label;
    private final String version;

    SearchBuild(String label, String version) {
        this.label = label;
        this.version = version;
    }

    /** The build that the system property {@code duckula.search} names, by default Elasticsearch 7. */
    public static SearchBuild chosen() {
        String label = System.getProperty("duckula.search", ELASTICSEARCH_7.label);
        return Arrays.stream(values())
                .filter(build -> build.label.equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "There is no search server '" + label + "'.",
                        Arrays.stream(values())
                                .map(build -> build.label)
                                .collect(Collectors.joining(", ", "Use one of ", "."))));
    }

    /** The exact release, such as {@code 7.17.29}. */
    public String version() {
        return version;
    }

    /** Whether it has the field type {@code join}. Maven has no such module for Elasticsearch 8 and 9. */
    public boolean hasJoins() {
        return this == ELASTICSEARCH_7 || this == OPENSEARCH_2;
    }

    /** The name of its start script and of its settings file. */
    String product() {
        return this == OPENSEARCH_2 ? "opensearch" : "elasticsearch";
    }
}
