package dev.heddle.plan.routing;

/** An engine declines a fabric. The message tells the operator why. */
public final class UnfitFabricException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnfitFabricException(String reason) {
        super(reason);
    }
}
