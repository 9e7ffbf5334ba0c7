package xfer.databases.postgresql;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.database.ChangeConsumer;
import xfer.databases.jdbc.ChangeLogs;

/** Hands on the transactions that a snapshot includes. The few that were committing as it was taken wait for the next. */
final class WalReader {
    /** If more would wait, they are read again instead. */
    private static final int MOST_WAITING_BYTES = 8 << 20;

    /** A message, with the layout that held for it. */
    private record Waiting(WalMessages.Message message, PgOutput.@Nullable TupleLayout layout) {}

    private final WalMessages messages;
    private final PgOutput output;
    private final List<Optional<WalPosition>> positions;
    private List<Waiting> waiting = new ArrayList<>();
    private long waitingBytes;
    private long firstWaiting;
    private boolean inTransaction;
    private boolean waits;
    private int transaction;

    /** A table with no position gets no changes. */
    WalReader(WalMessages messages, PgOutput output, List<Optional<WalPosition>> positions) {
        this.messages = messages;
        this.output = output;
        this.positions = new ArrayList<>(positions);
    }

    /** The moment's LSN is one below which all its transactions have their commit records. Returns the position. */
    WalPosition read(WalPosition moment, ChangeConsumer out) throws SQLException, IOException {
        List<Waiting> earlier = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        firstWaiting = moment.lsn();
        try {
            for (Waiting each : earlier) {
                take(each.message(), each.layout(), moment, out);
            }
            if (messages.reached() < moment.lsn()) {
                messages.ask();
            }
            while (messages.reached() < moment.lsn() || (inTransaction && !waits)) {
                WalMessages.Message message = messages.next();
                if (message != null) {
                    accept(message, moment, out);
                }
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException | BufferUnderflowException e) {
            throw ChangeLogs.damaged(e);
        }
        WalPosition reached = moment.at(firstWaiting);
        Collections.fill(positions, Optional.of(reached));
        return reached;
    }

    private void accept(WalMessages.Message message, WalPosition moment, ChangeConsumer out) throws IOException {
        switch (message.kind()) {
            case 'R' -> output.describe(message.bytes(), message.from());
            case 'B' -> {
                inTransaction = true;
                take(message, null, moment, out);
            }
            case 'I', 'U', 'D', 'T' -> take(message, output.layoutOf(message.bytes(), message.from()), moment, out);
            case 'C' -> inTransaction = false;
            case 'O', 'Y' -> {} // where a transaction came from, and the name of a type
            default -> throw new IllegalArgumentException("a message of kind " + message.kind());
        }
    }

    private void take(
            WalMessages.Message message, PgOutput.@Nullable TupleLayout layout, WalPosition moment, ChangeConsumer out)
            throws IOException {
        if (message.kind() == 'B') {
            long lsn = message.longAt(1);
            transaction = (int) CopyDecoder.INT.get(message.bytes(), message.from() + 1 + 2 * Long.BYTES);
            waits = !moment.includes(transaction);
            if (waits) {
                firstWaiting = Math.min(firstWaiting, lsn);
            } else {
                out.transaction(WalPosition.text(lsn), message.longAt(1 + Long.BYTES) + CopyDecoder.EPOCH_MICROS);
            }
        }
        if (waits) {
            waitingBytes += message.bytes().length;
            if (!overflowed()) {
                waiting.add(new Waiting(message, layout));
            }
        } else if (message.kind() == 'T') {
            output.truncate(message.bytes(), message.from(), this::wants, out);
        } else if (layout != null && wants(layout.table())) {
            output.change(message.bytes(), message.from(), layout, out);
        }
    }

    private boolean wants(int table) {
        Optional<WalPosition> position = positions.get(table);
        return position.isPresent() && !position.get().includes(transaction);
    }

    /** Whether transactions were passed over, so that the next reading needs a new stream and a new reader. */
    boolean overflowed() {
        return waitingBytes > MOST_WAITING_BYTES;
    }
}
