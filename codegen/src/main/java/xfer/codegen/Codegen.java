package xfer.codegen;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Description;

/**
 * Writes the record class of a table or a query, and its DAO.
 *
 * @param className with its package, if it has one
 */
public record Codegen(@Nullable String className, @Nullable String packageName, boolean writable) {
    /** Returns the files, the record's first. */
    public List<Path> write(Description description, Path folder) throws IOException {
        Model model = Model.of(description, className, packageName);
        Path home = Files.createDirectories(folder.resolve(model.packageName().replace('.', '/')));
        return List.of(
                Files.writeString(home.resolve(model.record() + ".java"), RecordSource.of(model, writable)),
                Files.writeString(home.resolve(model.dao() + ".java"), DaoSource.of(model)));
    }
}
