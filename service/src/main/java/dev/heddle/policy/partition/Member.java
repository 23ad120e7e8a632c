package dev.heddle.policy.partition;

/**
 * Some ports' place in a partition.
 *
 * @param index0 whether the key is to be first in their tables, which makes it the one that software uses unasked
 * @param host the name by which the port was added, if it was. It grants nothing: a host can call itself anything.
 */
public record Member(PortSelector ports, Access access, boolean index0, String host) {
    public Member limited() {
        return new Member(ports, Access.LIMITED, index0, host);
    }

    public Member withHost(String name) {
        return new Member(ports, access, index0, name);
    }

    public static Member of(PortSelector ports, Access access) {
        return new Member(ports, access, false, "");
    }
}
