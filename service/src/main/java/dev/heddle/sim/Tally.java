package dev.heddle.sim;

/**
 * What has happened in a simulation so far.
 *
 * @param gets the SMP Gets that reached an agent
 * @param sets the SMP Sets that reached an agent, applied or refused
 * @param counterReads the Gets that reached a performance agent
 * @param counterClears the Sets that did
 * @param undeliverable the MADs that met a dead link, a silent node or a missing route
 * @param traps the traps raised, not counting repeats
 * @param refusals all refusals, including those that the log had no room for
 */
public record Tally(
        long gets,
        long sets,
        long counterReads,
        long counterClears,
        long undeliverable,
        long traps,
        long repressedTraps,
        long refusals) {}
