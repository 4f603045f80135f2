package io.duckula.common.spec;

/** A spec that can be run. It has changed when {@link SpecStore#withReferences} gives something else. */
public interface JobSpec extends Spec {}
