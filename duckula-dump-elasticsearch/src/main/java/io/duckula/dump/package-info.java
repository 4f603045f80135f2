/** Internal. The dump job: a scan of tables as a source of changes, which resumes where it was. */
@NullMarked
package io.duckula.dump;

import org.jspecify.annotations.NullMarked;
