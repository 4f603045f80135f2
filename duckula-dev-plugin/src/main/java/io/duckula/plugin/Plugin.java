package io.duckula.plugin;

import java.util.List;

/**
 * A named factory, found through {@link java.util.ServiceLoader} under this interface's name.
 *
 * <p>Implement one of its sub-interfaces, with a public constructor that takes nothing and connects to nothing.
 */
public interface Plugin {
    /** The version of this SPI. It is a compile-time constant, so a plugin keeps the value it was built against. */
    int API_VERSION = 1;

    /** The lower-case name by which specs choose this plugin; unique among plugins of one kind. */
    String name();

    /** Returns {@link #API_VERSION}. A host refuses a plugin that was built against a later SPI than its own. */
    int apiVersion();

    /** Judges the options without touching the network. An error among the findings refuses the spec. */
    default List<Finding> validate(Options options) {
        return List.of();
    }
}
