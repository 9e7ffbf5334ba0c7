package xfer.files.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import xfer.api.Run;
import xfer.api.file.Layout;
import xfer.api.file.Manifest;
import xfer.api.file.Storage;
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

    /** A merge is opened as an append is, and replaces the first part. */
    private void write(Storage storage, String folder, String kind, String content, String... names)
            throws IOException {
        try (Target target =
                Target.open(storage, folder, WriteMode.valueOf(kind.replace("MERGE", "APPEND")), new Run(line -> {}))) {
            for (String name : names) {
                disk.writeText(Storage.child(target.staging(), name), content);
            }
            Manifest manifest = new Manifest(
                    Manifest.VERSION,
                    content,
                    List.of(),
                    List.of(),
                    Stream.of(names)
                            .map(name -> Manifest.Part.editable(name, LAYOUT, null))
                            .toList(),
                    null);
            if (kind.equals("MERGE")) {
                target.rewrite(manifest, Set.of("part-m-00000"));
            } else {
                target.commit(manifest);
            }
        }
    }

    private String state(String folder) throws IOException {
        StringBuilder state =
                new StringBuilder(Manifests.read(disk, folder).orElseThrow().source() + ":");
        for (Storage.Entry file : disk.list(folder)) {
            state.append(file.name().matches("\\.xfer|_SUCCESS") ? "" : " " + disk.readText(file.path()));
        }
        return state.toString();
    }

    @ParameterizedTest
    @CsvSource({
        "REPLACE, part-m-00000, new: new new",
        "APPEND, part-m-00001, new: mine old new new",
        "MERGE, part-m-00000, new: mine new new"
    })
    void nextRunFindsTheFolderWhollyOldOrWhollyNew(String kind, String firstPart, String whollyNew) throws IOException {
        Set<String> seen = new HashSet<>();
        boolean killed = true;
        for (int calls = 0; killed; calls++) {
            String folder = dir + "/" + calls + "/out";
            write(disk, folder, "CREATE", "old", "part-m-00000");
            disk.writeText(folder + "/_README", "mine");
            try {
                write(dyingAfter(calls), folder, kind, "new", firstPart, "part-m-00002");
                killed = false;
            } catch (Killed e) {
                // the next run follows
            }
            if (disk.exists(folder) && !Target.committing(disk, folder)) {
                seen.add(state(folder)); // which is what xfer's readers would take
            }
            Target.open(disk, folder, WriteMode.APPEND, new Run(line -> {})).close();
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
