package dev.heddle.ib.transport;

import java.util.function.Consumer;

/** A request, and what to do when it has ended. */
record Call(Request request, Consumer<Outcome> onEnd) {}
