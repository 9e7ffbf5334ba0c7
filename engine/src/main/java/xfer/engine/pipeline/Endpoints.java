package xfer.engine.pipeline;

import xfer.api.database.Endpoint;

/**
 * The database that is read and the one that is loaded, which differ only in a copy. The source's properties also carry a
 * warehouse's secrets.
 */
public record Endpoints(Endpoint source, Endpoint target) {
    public static Endpoints of(Endpoint only) {
        return new Endpoints(only, only);
    }

    /** These endpoints with the source changed, and the target too if it is the same database. */
    public Endpoints with(Endpoint first) {
        return source.equals(target) ? of(first) : new Endpoints(first, target);
    }
}
