package dev.heddle.manager.sweep.takeover;

/** Where one subnet's {@link OwnedSettings} outlive the process. */
public interface OwnedSettingsStore {
    OwnedSettings load();

    void save(OwnedSettings owned);

    static OwnedSettingsStore inMemory() {
        return new OwnedSettingsStore() {
            private volatile OwnedSettings owned = OwnedSettings.NONE;

            @Override
            public OwnedSettings load() {
                return owned;
            }

            @Override
            public void save(OwnedSettings latest) {
                owned = latest;
            }
        };
    }
}
