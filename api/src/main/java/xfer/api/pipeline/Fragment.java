package xfer.api.pipeline;

import java.util.List;
import xfer.api.Tagged;

/** Something that a task wrote, and that is not committed yet. */
public interface Fragment extends Tagged {
    /** A finished file. */
    interface File extends Fragment {
        /** From the staging folder on. */
        String path();

        long size();
    }

    /** Casts fragments to the class that a sink's own writers make, which is the only class that it can be handed. */
    static <T extends Fragment> List<T> all(Class<T> kind, List<Fragment> fragments) {
        return fragments.stream().map(kind::cast).toList();
    }
}
