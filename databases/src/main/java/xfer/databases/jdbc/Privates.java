package xfer.databases.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;

/** Reaches a pinned driver's private fields. Each has to be listed in the native image's reflect-config.json too. */
public final class Privates {
    private Privates() {}

    public static Field field(Class<?> owner, String name) {
        try {
            Field field = owner.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("this is not the driver's version that xfer was built with", e);
        }
    }

    public static Object get(Field field, Object owner) {
        try {
            return requireNonNull(field.get(owner));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void set(Field field, Object owner, Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
