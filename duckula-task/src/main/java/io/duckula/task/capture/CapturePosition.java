package io.duckula.task.capture;

import io.duckula.task.position.BinlogPosition;

/**
 * A position from which capture can resume.
 *
 * @param server the identity of the server whose log the position is in; empty for files
 * @param schemaVersions how many times the catalog has changed since this run began
 * @param idle whether the server had nothing more to send
 */
public record CapturePosition(String server, BinlogPosition position, long schemaVersions, boolean idle) {}
