/** Specs as forms: the fields of each kind, and the way from a stored spec to inputs and back. Internal. */
@NullMarked
package io.duckula.ops.form;

import org.jspecify.annotations.NullMarked;
