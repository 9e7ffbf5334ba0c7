package xfer.engine.jobs;

import java.util.List;
import xfer.api.file.Mark;
import xfer.engine.schemas.Placement;
import xfer.values.text.Secrets;

/** A command line under a name, and how far its increments have got. The first word is the tool. */
public record SavedJob(String name, List<String> words, Progress progress) {
    /**
     * What changes from run to run.
     *
     * @param unsettled where runs that never reported back were writing
     */
    public record Progress(List<Mark> marks, List<Placement> unsettled) {
        public static final Progress NONE = new Progress(List.of(), List.of());

        Progress migrated() {
            return new Progress(marks.stream().map(Secrets::migrated).toList(), unsettled);
        }
    }
}
