package dev.heddle.plan;

import java.util.List;
import java.util.stream.Collectors;

/** No plan passed the verifier. The last resort is sound on any fabric, so this is a defect in Heddle. */
public final class UnroutableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<Refusal> refusals;

    public UnroutableException(List<Refusal> refusals) {
        super(refusals.stream().map(Refusal::toString).collect(Collectors.joining("; ", "no sound routes: ", "")));
        this.refusals = List.copyOf(refusals);
    }

    public List<Refusal> refusals() {
        return refusals;
    }
}
