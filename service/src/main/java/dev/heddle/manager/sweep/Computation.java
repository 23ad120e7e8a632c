package dev.heddle.manager.sweep;

import java.util.function.Supplier;

/** Where a subnet's planning runs, and with it the parallel streams that planning starts. */
public interface Computation {
    /** On the sweep's own thread, with the common fork-join pool. */
    Computation DIRECT = Supplier::get;

    /** Returns what the work returns, and throws what it throws. */
    <T> T run(Supplier<T> work);

    default void execute(Runnable work) {
        var unused = run(() -> {
            work.run();
            return true;
        });
    }
}
