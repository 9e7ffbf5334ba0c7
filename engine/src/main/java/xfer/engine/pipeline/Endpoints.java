package xfer.engine.pipeline;

import xfer.api.database.Endpoint;

/** The database that is read and the one that is loaded. They differ only in a copy. The first also holds a warehouse's secrets. */
public record Endpoints(Endpoint source, Endpoint target) {
    public static Endpoints of(Endpoint only) {
        return new Endpoints(only, only);
    }

    /** With the first one changed, and the second too if it is the same. */
    public Endpoints with(Endpoint first) {
        return source.equals(target) ? of(first) : new Endpoints(first, target);
    }
}
