package xfer.engine.streams;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.api.file.Storage;
import xfer.values.process.BufferOutput;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/**
 * Writes to a stream on a thread of its own, so that a slow reader neither hides a signal nor looks like a stall. The last block waits for {@link #finish}, so what a failed run leaves ends in the middle of a piece, and not after one.
 */
final class Outlet extends BufferOutput {
    private static final int BLOCK = 128 << 10;
    private static final int WAITING_BLOCKS = 32;
    private static final byte[] END = {};

    private final BlockingQueue<byte[]> blocks = new ArrayBlockingQueue<>(WAITING_BLOCKS);
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Bytes block = new Bytes(BLOCK);
    private final Run run;
    private final Thread writer;
    private long size;

    /** The stream is opened for the first block, so that a transfer can start again until then. */
    Outlet(Storage storage, String name, Run run) {
        this.run = run;
        this.writer = Threads.daemon("xfer-outlet", () -> drain(storage, name));
        writer.start();
    }

    private void drain(Storage storage, String name) {
        try {
            byte[] next = blocks.take();
            OutputStream out = storage.create(name);
            for (; next.length > 0; next = blocks.take()) {
                out.write(next);
            }
            out.flush();
        } catch (IOException e) {
            run.fail(XferException.failed("Cannot write to " + name + ": " + Failures.reason(e), e));
        } catch (InterruptedException abandoned) {
            // The run has its own reason to give.
        } catch (RuntimeException e) {
            run.fail(Failures.of(e));
        } finally {
            ended.countDown();
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int from = offset, to = offset + length; from < to; ) {
            if (block.length == BLOCK) {
                send(block.copy());
                block.clear();
            }
            int count = Math.min(to - from, BLOCK - block.length);
            block.add(bytes, from, from + count);
            from += count;
        }
        size += length;
    }

    private void send(byte[] bytes) {
        await(() -> blocks.offer(bytes, 50, TimeUnit.MILLISECONDS));
    }

    private void await(Callable<Boolean> step) {
        try {
            do {
                run.check();
            } while (!step.call());
        } catch (Exception e) {
            throw Failures.of(e);
        }
    }

    /** Returns the number of bytes, once the stream has taken them all. */
    long finish() {
        send(block.copy());
        send(END);
        await(() -> ended.await(50, TimeUnit.MILLISECONDS));
        run.check();
        return size;
    }

    /** Gives up whatever is not written yet. */
    void abandon() {
        blocks.clear();
        writer.interrupt();
    }
}
