package dev.heddle.web.rpc;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes to a client that may be slow: in pieces with a checkpoint between them, and without holding a turn. */
public final class ClientOutput extends FilterOutputStream {
    private static final int MAX_PIECE_BYTES = 64 << 10;

    private final Ticket ticket;

    public ClientOutput(Ticket ticket, OutputStream client) {
        super(client);
        this.ticket = ticket;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        boolean wasWorking = ticket.isWorking();
        ticket.stopWork();
        for (int sent = 0; sent < length; sent += MAX_PIECE_BYTES) {
            ticket.checkpoint();
            out.write(bytes, offset + sent, Math.min(MAX_PIECE_BYTES, length - sent));
        }
        if (wasWorking) {
            ticket.resumeWork();
        }
    }

    /** The container sends what is left when the request ends, by which time the turn has been given back. */
    @Override
    public void flush() {}

    @Override
    public void close() {}
}
