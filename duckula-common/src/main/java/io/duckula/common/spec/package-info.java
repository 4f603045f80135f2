/** What users declare: the kinds of spec, their YAML and their store. Internal. */
@NullMarked
package io.duckula.common.spec;

import org.jspecify.annotations.NullMarked;
