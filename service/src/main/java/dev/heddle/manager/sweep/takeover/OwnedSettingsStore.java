package dev.heddle.manager.sweep.takeover;

/** Where one subnet's {@link OwnedSettings} outlive the process. */
public interface OwnedSettingsStore {
    OwnedSettings load();

    void save(OwnedSettings claims);

    static OwnedSettingsStore inMemory() {
        return new OwnedSettingsStore() {
            private volatile OwnedSettings claims = OwnedSettings.NONE;

            @Override
            public OwnedSettings load() {
                return claims;
            }

            @Override
            public void save(OwnedSettings latest) {
                claims = latest;
            }
        };
    }
}
