/** The value forms that consumers written for duckula 2 expect. Internal. */
@NullMarked
package io.duckula.common.legacy;

import org.jspecify.annotations.NullMarked;
