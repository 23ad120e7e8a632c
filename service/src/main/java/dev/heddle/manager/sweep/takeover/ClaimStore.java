package dev.heddle.manager.sweep.takeover;

/** Where one subnet's {@link Claims} outlive the process. */
public interface ClaimStore {
    Claims load();

    void save(Claims claims);

    static ClaimStore inMemory() {
        return new ClaimStore() {
            private volatile Claims claims = Claims.NONE;

            @Override
            public Claims load() {
                return claims;
            }

            @Override
            public void save(Claims latest) {
                claims = latest;
            }
        };
    }
}
