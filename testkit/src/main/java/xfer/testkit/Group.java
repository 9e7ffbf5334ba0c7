package xfer.testkit;

import java.util.List;

/** The groups of tests that a run can leave out, by naming their JUnit tags in the property xfer.excludedGroups. */
public enum Group {
    /** Tests that need a database server. */
    SERVER("server"),
    /** Tests that need xfer in a process of its own: for signals, limits, variables, standard input, or a working directory. */
    PROCESS("process"),
    /** Tests of what xfer hands to its child JVM. */
    HAND_OFF("hand-off"),
    /** Tests on real MySQL, and on PostgreSQL's newest release, a pooler and a standby. */
    FURTHER_SERVERS("further-servers");

    private final String tag;

    Group(String tag) {
        this.tag = tag;
    }

    public boolean excluded() {
        return List.of(System.getProperty("xfer.excludedGroups", "").split(",")).contains(tag);
    }

    /** Fails a test that belongs to this group but lacks its tag, in a run that leaves the group out. */
    void requireIncluded() {
        if (excluded()) {
            throw new IllegalStateException(
                    "This test needs @Tag(\"" + tag + "\"), since this run leaves that group out.");
        }
    }
}
