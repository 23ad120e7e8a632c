package dev.heddle.plan.routing;

/** Receives a turn from one channel into the next. */
@FunctionalInterface
public interface TurnSink {
    void accept(int in, int out);
}
