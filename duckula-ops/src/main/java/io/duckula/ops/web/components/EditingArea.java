package io.duckula.ops.web.components;

/** The part of an editing page that the answer to a form replaces, with the notices at its top. */
public class EditingArea {}
