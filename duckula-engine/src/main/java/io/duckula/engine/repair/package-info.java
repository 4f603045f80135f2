/** What verify, resync and reindex share: who feeds a target, what they write, and which warnings a repair settles. Internal. */
@NullMarked
package io.duckula.engine.repair;

import org.jspecify.annotations.NullMarked;
