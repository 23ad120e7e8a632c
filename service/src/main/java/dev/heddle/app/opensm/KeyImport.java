package dev.heddle.app.opensm;

import dev.heddle.format.KeyFiles;
import dev.heddle.ib.Guid;
import dev.heddle.manager.mkey.ManagementKey;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** OpenSM's keys, the keys that its ports hold, and NVIDIA's keys for each port and list of managers, as settings. */
final class KeyImport {
    private static final int MAX_LEVEL = 3;

    private KeyImport() {}

    static void carry(SettingsDraft draft, @Nullable Path guid2mkey) {
        draft.carry("sm_key", Option::hex);
        draft.carry("sa_key", Option::hex);
        draft.carry("m_key", Option::hex);
        // OpenSM takes a level past the last for 2, so the default would guard less than it does.
        draft.carry(
                "m_key_protection_level",
                "m-key-protection",
                option -> option.number(0, 0xFF) > MAX_LEVEL ? ManagementKey.GUARDS_GETS : option.number());
        draft.carry("m_key_lease_period", "m-key-lease", option -> option.number() + "s");
        draft.carry(
                "allowed_sm_guids",
                "allowed-managers",
                option -> option.items().stream().map(Option::hex).collect(Collectors.joining(",")));
        boolean perPort = draft.isOn("m_key_per_port");
        boolean lookup = draft.read("m_key_lookup", Option::isOn).orElse(true);
        if (perPort) {
            keysForEachPort(draft);
        }
        if (perPort || lookup || guid2mkey != null) {
            boolean read = draft.readCached(KeyFiles.KEYS, guid2mkey, path -> carryHeldKeys(draft, path))
                    .isPresent();
            if (perPort && !read) {
                draft.report.warn("m_key_per_port is on, and no guid2mkey was read. Heddle cannot configure a port"
                        + " whose key it does not know: name the file with --guid2mkey");
            }
        }
    }

    /** The site's {@code m_key} will not do as the secret: ports may once have held it, and then hosts have seen it. */
    private static void keysForEachPort(SettingsDraft draft) {
        draft.put("m-key", "0x" + HexFormat.of().toHexDigits(new SecureRandom().nextLong()));
        draft.report.note("A new m-key was made for the keys of each port. Keep a copy, and give a standby the same");
        draft.put("m-key-per-port", "true");
        draft.report.note(
                "A takeover gives each port a new key, which the old manager cannot derive. To go back, give it"
                        + " the files of heddle keys --save");
    }

    /** Returns whether the file is needed: where ports hold only {@code m_key}, it tells nothing. */
    private static boolean carryHeldKeys(SettingsDraft draft, Path file) {
        long common = draft.value("m-key").map(key -> Guid.parse(key).value()).orElse(0L);
        boolean needed = KeyFiles.readKeys(file).values().stream().anyMatch(key -> key != 0 && key != common);
        if (needed) {
            draft.putFile("guid2mkey-file", file, Map.of());
        }
        return needed;
    }
}
