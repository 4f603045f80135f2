package io.duckula.elasticsearch;

import io.duckula.plugin.receiver.Inspector;

/** A document that a scan found. */
record StoredDocument(String index, String writeName, DocumentAddress address, long version)
        implements Inspector.Entry {
    @Override
    public String label() {
        return address.labelIn(index);
    }
}
