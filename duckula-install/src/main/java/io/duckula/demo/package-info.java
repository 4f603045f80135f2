/** The demo: throwaway servers, sample tables and a running job. Internal. */
@NullMarked
package io.duckula.demo;

import org.jspecify.annotations.NullMarked;
