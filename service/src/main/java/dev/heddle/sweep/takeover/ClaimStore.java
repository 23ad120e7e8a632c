package dev.heddle.sweep.takeover;

/** Where one subnet's {@link Claims} outlive the process. */
public interface ClaimStore {
    Claims load();

    void save(Claims claims);
}
