package xfer.files.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import xfer.api.XferException;
import xfer.api.file.ObjectStore;
import xfer.api.file.Storage;

/** Passes each call on to the storage that holds its path. */
public abstract class RoutedStorage implements Storage {
    protected abstract Storage of(String path);

    @Override
    public String resolve(String path) throws IOException {
        return of(path).resolve(path);
    }

    @Override
    public List<String> precious(String near) throws IOException {
        return of(near).precious(near);
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        return of(path).find(path);
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        return of(folder).list(folder);
    }

    @Override
    public boolean makeFolderLike(String path, String model) throws IOException {
        return of(path).makeFolderLike(path, model);
    }

    @Override
    public void makeFolders(String path) throws IOException {
        of(path).makeFolders(path);
    }

    @Override
    public OutputStream create(String path) throws IOException {
        return of(path).create(path);
    }

    @Override
    public OutputStream createScratch(String path) throws IOException {
        return of(path).createScratch(path);
    }

    @Override
    public void writeText(String path, String text) throws IOException {
        of(path).writeText(path, text);
    }

    @Override
    public InputStream open(String path) throws IOException {
        return of(path).open(path);
    }

    @Override
    public Input openAnywhere(String path) throws IOException {
        return of(path).openAnywhere(path);
    }

    @Override
    public void rename(String from, String to) throws IOException {
        of(from).rename(from, to);
    }

    @Override
    public void sync(String folder) throws IOException {
        of(folder).sync(folder);
    }

    @Override
    public void delete(String path) throws IOException {
        of(path).delete(path);
    }

    @Override
    public void deleteIfEmpty(String folder) throws IOException {
        of(folder).deleteIfEmpty(folder);
    }

    @Override
    public Lock lock(String folder, Function<String, XferException> busy) throws IOException {
        return of(folder).lock(folder, busy);
    }

    @Override
    public Optional<ObjectStore> objectStore(String path) {
        return of(path).objectStore(path);
    }

    @Override
    public void grant(String folder, Supplier<Map<String, String>> settings) {
        of(folder).grant(folder, settings);
    }
}
