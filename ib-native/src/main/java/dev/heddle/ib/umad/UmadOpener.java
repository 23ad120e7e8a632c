package dev.heddle.ib.umad;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens a port of this host. Nothing native is loaded before that. */
public final class UmadOpener implements MadPort.Opener {
    private static final Pattern CHOICE = Pattern.compile("(?:([^:\\s/]+)(?::(\\d{1,3}))?)?");

    private static final Pattern GUID = Pattern.compile("0[xX]\\p{XDigit}{1,16}");

    private final @Nullable Guid guid;
    private final @Nullable String device;
    private final @Nullable Integer number;
    private final Supplier<Umad> library;
    private @Nullable Umad loaded;

    /** Takes {@code DEVICE:PORT}, {@code DEVICE}, a port GUID or nothing. The first InfiniBand port that fits and is up is used. */
    public UmadOpener(String choice) {
        this(choice, () -> NativeUmad.load(NativeUmad.LIBRARY));
    }

    UmadOpener(String choice, Supplier<Umad> library) {
        Matcher parts = CHOICE.matcher(choice.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + choice
                    + "' does not name a port: write DEVICE or DEVICE:PORT, such as mlx5_0:1, or its GUID");
        }
        this.guid = GUID.matcher(parts.group()).matches() ? Guid.parse(parts.group()) : null;
        this.device = parts.group(1);
        this.number = parts.group(2) == null ? null : Integer.valueOf(parts.group(2));
        this.library = library;
    }

    /**
     * Binds libibumad and calls none of it, so no device is touched.
     *
     * @throws PortException if it is not installed
     */
    public static void loadLibrary() {
        NativeUmad.load(NativeUmad.LIBRARY);
    }

    @Override
    public MadPort open(Role role) {
        Umad umad = umad();
        List<DevicePort> ports = umad.ports();
        return new UmadPort(
                umad, guid == null ? PortChoice.among(ports, device, number) : PortChoice.withGuid(ports, guid), role);
    }

    /** The kernel gives a returning adapter the lowest free names and numbers, so only its GUID is sure to be the same. */
    @Override
    public MadPort reopen(Role role, LocalPort lost) {
        Umad umad = umad();
        List<DevicePort> same = umad.ports().stream()
                .filter(port -> port.guid().equals(lost.guid()))
                .toList();
        if (same.isEmpty()) {
            throw new PortException("Port " + lost.guid() + " has not come back since its adapter was reset or removed:"
                    + " load the driver, or restart Heddle if the adapter was replaced");
        }
        return new UmadPort(umad, PortChoice.among(same, null, null), role);
    }

    /** Each loading generates classes, and a lost port is tried again without end. */
    private synchronized Umad umad() {
        if (loaded == null) {
            loaded = library.get();
        }
        return loaded;
    }
}
