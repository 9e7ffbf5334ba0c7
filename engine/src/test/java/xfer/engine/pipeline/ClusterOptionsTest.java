package xfer.engine.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterOptionsTest {
    private static List<String> shipped(String libjars, String... found) {
        return new ClusterOptions(ClusterOptions.Choice.AUTO, List.of("-libjars", libjars), null, null, null, null)
                .shipping(List.of(found))
                .jars();
    }

    @Test
    void allThatTheUserNamesIsShipped() {
        assertThat(shipped("a/*,b/*")).containsExactly("a/*", "b/*");
        assertThat(shipped("a/*,b/*", "/lib/x.jar")).containsExactly("a/*", "b/*", "/lib/x.jar");
    }

    @Test
    void aJarThatWasFoundGivesWayToAnEarlierOneOfItsName() {
        assertThat(shipped("my/x.jar", "/lib/x.jar", "/a b/y.jar", "/lib/y.jar"))
                .containsExactly("my/x.jar", "/a%20b/y.jar");
    }
}
