/** Who may write for a job, and whose sessions the target must end first. */
@NullMarked
package io.duckula.common.fence;

import org.jspecify.annotations.NullMarked;
