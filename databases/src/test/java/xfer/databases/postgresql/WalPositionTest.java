package xfer.databases.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which transactions a position has. */
class WalPositionTest {
    @Test
    void idsAreComparedAcrossTheWrapOfTheirLowerHalf() {
        long epoch = 1L << Integer.SIZE;
        WalPosition position =
                WalPosition.parse(WalPosition.of(1, "0:" + (epoch + 5) + ":" + (epoch - 1) + "," + (epoch + 3), "7")
                        .toString());
        assertThat(IntStream.of(-2, -1, 3, 4, 5, 6).filter(position::includes)).containsExactly(-2, 4);
    }

    @Test
    void anotherDatabasesPositionIsAnotherHistory() {
        assertThatThrownBy(() -> WalPosition.parse("log.000001:4 1@1700000000"))
                .hasMessageContaining("another server's history");
    }
}
