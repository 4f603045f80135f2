/** The receiver for Elasticsearch and OpenSearch. Internal. */
@NullMarked
package io.duckula.elasticsearch;

import org.jspecify.annotations.NullMarked;
