package xfer.api.pipeline;

import java.util.List;
import xfer.api.Tagged;

/** Something that a task wrote, and that is not committed yet. */
public interface Fragment extends Tagged {
    /** A sink only ever gets back the kind that its own writers make. */
    static <T extends Fragment> List<T> all(Class<T> kind, List<Fragment> fragments) {
        return fragments.stream().map(kind::cast).toList();
    }
}
