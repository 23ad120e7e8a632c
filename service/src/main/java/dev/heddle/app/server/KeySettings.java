package dev.heddle.app.server;

import dev.heddle.format.KeyFiles;
import dev.heddle.ib.Guid;
import dev.heddle.manager.mkey.KeySecret;
import dev.heddle.manager.mkey.ListedKeys;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.web.security.Secret;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/** Who may configure a subnet's ports, and who may be its master, in the words of docs/security.md. */
record KeySettings(
        @DefaultValue("0x0") Secret mKey,
        int mKeyProtection,
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration mKeyLease,
        boolean mKeyPerPort,
        @DefaultValue List<Secret> previousMKeys,
        @DefaultValue("") String guid2mkeyFile,
        @DefaultValue List<String> allowedManagers) {

    KeySettings {
        Ranges.check("m-key-lease", mKeyLease, Duration.ofSeconds(0xFFFF));
    }

    /** @throws IllegalArgumentException for a value or a file that cannot be used */
    ManagementKey managementKey() {
        return new ManagementKey(
                secret(Ranges.hex("m-key", mKey.text()), mKeyPerPort),
                mKeyProtection,
                (int) mKeyLease.toSeconds(),
                previousMKeys.stream()
                        .map(this::previous)
                        .filter(secret -> secret.value() != 0)
                        .distinct()
                        .toList(),
                listed());
    }

    /** The form is never guessed: the secret of keys for each port, tried as a key, would be shown to every host. */
    private KeySecret previous(Secret entry) {
        String[] parts = entry.text().strip().split("/", 2);
        long value = Ranges.hex("previous-m-keys", parts[0]);
        if (parts.length == 1) {
            return secret(value, mKeyPerPort);
        }
        return switch (parts[1]) {
            case "common" -> KeySecret.common(value);
            case "per-port" -> KeySecret.perPort(value);
            default ->
                throw new IllegalArgumentException("previous-m-keys: only /common or /per-port may follow a key");
        };
    }

    private static KeySecret secret(long value, boolean perPort) {
        return perPort ? KeySecret.perPort(value) : KeySecret.common(value);
    }

    private ListedKeys listed() {
        if (guid2mkeyFile.isEmpty()) {
            return ListedKeys.NONE;
        }
        Path file = Path.of(guid2mkeyFile);
        Map<Guid, Long> keys = KeyFiles.readKeys(file);
        Path neighbors = file.resolveSibling(KeyFiles.NEIGHBORS);
        return keys.values().stream().allMatch(key -> key == 0)
                ? ListedKeys.NONE
                : new ListedKeys(keys, Files.exists(neighbors) ? KeyFiles.readNeighbors(neighbors) : Map.of());
    }

    /** As with NVIDIA's manager, 0 allows no other. */
    Set<Guid> managers() {
        return allowedManagers.stream()
                .map(text -> new Guid(
                        text.strip().matches("\\p{XDigit}{16}")
                                ? Guid.parse(text.strip()).value()
                                : Ranges.hex("allowed-managers", text.strip())))
                .collect(Collectors.toUnmodifiableSet());
    }
}
