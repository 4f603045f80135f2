package io.duckula.ops.web.components;

import io.duckula.ops.web.base.Editing;

/** The part of an editing page that the answer to a form replaces, with the news at its top. */
public class EditingArea extends Editing {}
