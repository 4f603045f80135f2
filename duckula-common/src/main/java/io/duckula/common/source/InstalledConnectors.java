package io.duckula.common.source;

import java.util.List;
import java.util.ServiceLoader;

/** The connectors on the class path, which is searched once, when the first is needed. */
final class InstalledConnectors {
    static final List<SourceConnector> ALL =
            ServiceLoader.load(SourceConnector.class, SourceConnector.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private InstalledConnectors() {}
}
