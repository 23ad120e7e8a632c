package dev.heddle.manager.sweep.smp;

/** Runs an action when the last of several requests has ended, and at once if there are none. */
public final class Countdown {
    private final Runnable action;
    private int remaining;

    public Countdown(int requests, Runnable action) {
        this.action = action;
        remaining = requests;
        if (requests == 0) {
            action.run();
        }
    }

    public void ended() {
        if (--remaining == 0) {
            action.run();
        }
    }
}
