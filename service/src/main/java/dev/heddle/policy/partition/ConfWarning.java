package dev.heddle.policy.partition;

import dev.heddle.format.Place;

/** A line of partitions.conf that has another effect than under OpenSM, or than it seems to have. */
public record ConfWarning(Place place, Kind kind, String text) {

    /** The gravest first. */
    public enum Kind {
        /** OpenSM does not apply the file at all. */
        FILE,
        /** Ports can get other keys than under OpenSM. */
        KEYS,
        /** Groups or paths can get other parameters than under OpenSM. */
        GROUPS,
        /** The effect is as under OpenSM, and perhaps not what was meant. */
        REMARK
    }

    static ConfWarning rejected(Place place, String what) {
        return ofFile(place, "OpenSM rejects a file with " + what);
    }

    /** For a fault whose effect on OpenSM depends on the text around it. */
    static ConfWarning mayBeRejected(Place place, String what) {
        return ofFile(place, "OpenSM can misread or reject a file with " + what);
    }

    private static ConfWarning ofFile(Place place, String fault) {
        return new ConfWarning(
                place,
                Kind.FILE,
                fault + ". Where it rejects one, every port is a full member of the default partition and of no other;"
                        + " Heddle applies the rules");
    }

    @Override
    public String toString() {
        return place + ": " + text;
    }
}
