package dev.heddle.ib.port;

import dev.heddle.ib.Guid;

/** The port through which a manager reaches its fabric. The number is 0 on a switch. */
public record LocalPort(String device, int number, Guid guid) {
    @Override
    public String toString() {
        return device + ":" + number;
    }
}
