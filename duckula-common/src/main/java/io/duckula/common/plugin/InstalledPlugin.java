package io.duckula.common.plugin;

import io.duckula.plugin.Finding;
import java.util.List;

/**
 * What one jar or folder turned out to hold.
 *
 * @param provides those that could be loaded, usable or not
 * @param faults an error for each reason why it, or one of them, cannot be used
 */
public record InstalledPlugin(PluginLocation place, List<PluginName> provides, List<Finding> faults) {}
