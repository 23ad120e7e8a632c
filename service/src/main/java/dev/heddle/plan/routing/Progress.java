package dev.heddle.plan.routing;

/** Is told how far a long computation has come. It may be called from several threads. */
@FunctionalInterface
public interface Progress {
    Progress IGNORED = (stage, done, total) -> {};

    void report(String stage, int done, int total);
}
