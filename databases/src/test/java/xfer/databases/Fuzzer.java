package xfer.databases;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import xfer.api.XferException;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.database.ChangeConsumer;

/** Gives a reader of logs sound messages with a few bytes changed. It has to read them, or refuse them in a sentence, with little memory. */
public final class Fuzzer {
    private static final int TRIALS = Integer.getInteger("xfer.trials", 20_000);
    private static final long MAX_ALLOCATED = 8 << 20;

    /** Reads some messages to their end, and returns how many rows they had. */
    @FunctionalInterface
    public interface Reader {
        int rows(List<byte[]> messages) throws Exception;
    }

    private Fuzzer() {}

    public static void run(List<byte[]> sound, int rows, Reader reader) throws Exception {
        assertThat(reader.rows(sound)).isEqualTo(rows);
        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(Long.getLong("xfer.seed", 19));
        int refused = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            List<byte[]> messages = new ArrayList<>(sound);
            for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
                int victim = random.nextInt(messages.size());
                messages.set(victim, damaged(messages.get(victim), random));
            }
            long before = thread.getCurrentThreadAllocatedBytes();
            try {
                reader.rows(messages);
            } catch (XferException e) {
                refused++;
            }
            assertThat(thread.getCurrentThreadAllocatedBytes() - before)
                    .as("trial %d", trial)
                    .isLessThan(MAX_ALLOCATED);
        }
        assertThat(refused).isBetween(TRIALS / 20, TRIALS - TRIALS / 20);
    }

    private static byte[] damaged(byte[] sound, Random random) {
        byte[] bytes = Arrays.copyOf(sound, random.nextInt(10) == 0 ? 1 + random.nextInt(sound.length) : sound.length);
        bytes[random.nextInt(bytes.length)] = (byte)
                (random.nextBoolean()
                        ? random.nextInt()
                        : List.of(0, 0x7f, 0x80, 0xfe, 0xff).get(random.nextInt(5)));
        return bytes;
    }

    /** Collects a log's rows as a backlog holds them. */
    public static ChangeConsumer into(Batch logged) {
        return new ChangeConsumer() {
            @Override
            public void transaction(String position, long committed) {}

            @Override
            public void change(int table, Operation operation, Bytes key, Bytes row, boolean partial) {
                if (operation != Operation.TRUNCATE) {
                    logged.vectors[0].setBytes(logged.rows++, row.array, 0, row.length);
                }
            }

            @Override
            public void gap(int table, String reason) {}

            @Override
            public void retract(int table) {}
        };
    }
}
