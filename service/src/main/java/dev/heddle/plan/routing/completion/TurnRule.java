package dev.heddle.plan.routing.completion;

/**
 * Decides whether a route may take a channel. Turns that it admits are from then on taken. A valley is a new turn that
 * goes down a tree and up again, which leaves much less room for later ones.
 */
public interface TurnRule {
    /** For tables that hold a credit loop anyway. */
    TurnRule ANY = new TurnRule() {
        @Override
        public boolean admit(Draft draft, int destination, int channel, boolean valleys) {
            return true;
        }

        @Override
        public boolean reroute(Draft draft, int destination, int channel, boolean valleys) {
            draft.route(destination, channel);
            return true;
        }
    };

    /** Whether the channel's source may send its own traffic down it and on by the draft's route, which must arrive. */
    boolean admit(Draft draft, int destination, int channel, boolean valleys);

    /** Whether a turn on the first VL would close a cycle. */
    default boolean isRefused(int in, int out) {
        return false;
    }

    /** Makes the channel its source's entry in place of another, if all traffic that comes through there may follow. */
    boolean reroute(Draft draft, int destination, int channel, boolean valleys);
}
