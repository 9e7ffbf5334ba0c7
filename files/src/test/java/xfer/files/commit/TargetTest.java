package xfer.files.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.data.TableSchema;
import xfer.api.file.FolderChecks;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.WriteMode;
import xfer.files.storage.LocalStorage;

/** Cuts the commit protocol short at every one of its steps, on a real folder, as kill -9 would. */
class TargetTest {
    private static final Layout LAYOUT = Layout.of("text", null, "UTC", false);
    private final Storage disk = new LocalStorage();

    @TempDir
    Path dir;

    private static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    /** After so many calls it does nothing more, clean-up included. */
    private Storage dyingAfter(int calls) {
        AtomicInteger left = new AtomicInteger(calls);
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("lock")) {
                        disk.makeFolders((String) arguments[0]);
                        return (Storage.Lock) () -> {};
                    }
                    if (left.decrementAndGet() < 0) {
                        throw new Killed();
                    }
                    try {
                        return method.invoke(disk, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private static Target open(Storage storage, String folder, WriteMode mode) throws IOException {
        return Target.open(
                new Context(null, storage, new Run(line -> {}), FolderChecks.STRICT, Context.Mode.ONCE), folder, mode);
    }

    /** A merge is opened as an append is, and replaces the first part. */
    private void write(Storage storage, String folder, String kind, String content, String... names)
            throws IOException {
        try (Target target = open(storage, folder, WriteMode.valueOf(kind.replace("MERGE", "APPEND")))) {
            for (String name : names) {
                disk.makeFolders(Storage.parent(Storage.child(target.staging(), name)));
                disk.writeText(Storage.child(target.staging(), name), content);
            }
            Manifest manifest = Manifest.of(
                    new TableSchema("t", content, List.of(), List.of()),
                    Stream.of(names)
                            .map(name -> Manifest.Part.editable(name, LAYOUT, null))
                            .toList(),
                    null);
            if (kind.equals("MERGE")) {
                target.rewrite(manifest, Set.of(names[0]));
            } else {
                target.commit(manifest);
            }
        }
    }

    private List<Storage.Entry> everything(String folder) throws IOException {
        List<Storage.Entry> files = new ArrayList<>();
        for (Storage.Entry entry : disk.list(folder)) {
            files.addAll(entry.name().contains("=") ? everything(entry.path()) : List.of(entry));
        }
        return files;
    }

    private String state(String folder) throws IOException {
        StringBuilder state =
                new StringBuilder(Manifests.read(disk, folder).orElseThrow().source() + ":");
        for (Storage.Entry file : everything(folder)) {
            state.append(file.name().matches("\\.xfer|_SUCCESS") ? "" : " " + disk.readText(file.path()));
        }
        return state.toString();
    }

    @ParameterizedTest
    @CsvSource({
        "REPLACE, part-m-00000, part-m-00000, part-m-00002, new: new new",
        "APPEND, part-m-00000, part-m-00001, part-m-00002, new: mine old new new",
        "MERGE, part-m-00000, part-m-00000, part-m-00002, new: mine new new",
        "REPLACE, a=1/b=1/part-m-00000, a=1/b=1/part-m-00000, a=2/b=1/part-m-00000, new: new new",
        "APPEND, a=1/b=1/part-m-00000, a=1/b=1/part-m-00001, a=1/b=2/part-m-00001, new: mine old new new",
        "MERGE, a=1/b=1/part-m-00000, a=1/b=1/part-m-00000, a=2/b=1/part-m-00001, new: mine new new"
    })
    void nextRunFindsTheFolderWhollyOldOrWhollyNew(
            String kind, String oldPart, String firstPart, String secondPart, String whollyNew) throws IOException {
        Set<String> seen = new HashSet<>();
        boolean killed = true;
        for (int calls = 0; killed; calls++) {
            String folder = dir + "/" + calls + "/out";
            write(disk, folder, "CREATE", "old", oldPart);
            disk.writeText(folder + "/_README", "mine");
            try {
                write(dyingAfter(calls), folder, kind, "new", firstPart, secondPart);
                killed = false;
            } catch (Killed | XferException e) {
                // The next run follows. A kill on one of the threads that sync partitions comes wrapped.
                assertThat(e instanceof Killed ? e : e.getCause()).isInstanceOf(Killed.class);
            }
            if (disk.exists(folder) && !WorkFolder.inside(disk, folder).exchanging()) {
                seen.add(state(folder)); // which is what xfer's readers would take
            }
            open(disk, folder, WriteMode.APPEND).close();
            seen.add(state(folder));
            assertThat(disk.list(Storage.parent(folder)))
                    .extracting(Storage.Entry::name)
                    .containsExactly("out");
            assertThat(disk.list(folder + "/.xfer"))
                    .extracting(Storage.Entry::name)
                    .containsExactly("manifest.json");
        }
        assertThat(seen).containsExactlyInAnyOrder("old: mine old", whollyNew);
    }
}
