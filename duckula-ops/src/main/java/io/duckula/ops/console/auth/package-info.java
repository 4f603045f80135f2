/** Who may use the console, and what they changed: users, API tokens and the audit log. Internal. */
@NullMarked
package io.duckula.ops.console.auth;

import org.jspecify.annotations.NullMarked;
