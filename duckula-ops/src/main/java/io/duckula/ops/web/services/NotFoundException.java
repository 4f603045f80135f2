package io.duckula.ops.web.services;

/** The address names nothing. A page throws this to answer with 404. */
public final class NotFoundException extends RuntimeException {
    private static final long serialVersionUID = 1L;
}
