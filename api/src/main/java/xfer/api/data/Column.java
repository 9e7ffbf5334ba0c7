package xfer.api.data;

/**
 * A named, typed column.
 *
 * @param sqlType the database's own name for the type
 */
public record Column(String name, Type type, String sqlType) {
    public Column as(Type other) {
        return new Column(name, other, sqlType);
    }

    /** Whether JDBC knows it as a BLOB or a CLOB, which Sqoop's records store in a way of their own. */
    public boolean largeObject() {
        return kind() == Kind.BINARY
                ? sqlType.matches("(medium|long)?blob|image|long raw")
                : kind() == Kind.STRING && sqlType.matches("n?clob");
    }

    public Kind kind() {
        return type.kind();
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
