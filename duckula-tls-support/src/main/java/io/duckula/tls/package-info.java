/** What the host and the built-in receivers share of TLS. Internal. */
@NullMarked
package io.duckula.tls;

import org.jspecify.annotations.NullMarked;
