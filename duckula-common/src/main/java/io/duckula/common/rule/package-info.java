/** The rule language, which picks tables and says where they go. Internal. */
@NullMarked
package io.duckula.common.rule;

import org.jspecify.annotations.NullMarked;
