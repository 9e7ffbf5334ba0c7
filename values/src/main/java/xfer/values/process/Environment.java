package xfer.values.process;

import java.util.Optional;

/** The process's environment. */
public final class Environment {
    private Environment() {}

    /** A variable, unless it is empty. */
    public static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}
