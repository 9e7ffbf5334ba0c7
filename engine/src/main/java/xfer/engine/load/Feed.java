package xfer.engine.load;

import xfer.api.pipeline.Rejects;
import xfer.api.pipeline.Source;

/**
 * One source of a load of several tables.
 *
 * @param name the source's own, by which {@link Targets} knows it
 */
public record Feed(String name, Source source, Rejects rejects) {}
