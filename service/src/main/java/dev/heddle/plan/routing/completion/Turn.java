package dev.heddle.plan.routing.completion;

/** From one channel into the next, on one VL. */
record Turn(int in, int out) {}
