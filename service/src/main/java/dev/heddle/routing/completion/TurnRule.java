package dev.heddle.routing.completion;

/** Decides whether a route may take a channel. */
@FunctionalInterface
public interface TurnRule {
    /** For tables that hold a credit loop anyway. */
    TurnRule ANY = (draft, destination, channel, valleys) -> true;

    /**
     * Whether the channel's source may send its own traffic down it and on by the draft's route, which must arrive. If
     * so, those turns are from now on taken.
     *
     * @param valleys whether a new turn may go down a tree and up again, which leaves much less room for later ones
     */
    boolean admit(Draft draft, int destination, int channel, boolean valleys);
}
