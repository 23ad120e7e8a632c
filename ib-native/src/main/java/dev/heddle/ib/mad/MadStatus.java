package dev.heddle.ib.mad;

import java.util.HexFormat;

/** The status of a response. The low byte means the same in every class; the high byte is the class's own. */
public record MadStatus(int code) {
    public static final MadStatus OK = new MadStatus(0);
    public static final MadStatus BUSY = new MadStatus(0x01);
    public static final MadStatus REDIRECT = new MadStatus(0x02);
    public static final MadStatus BAD_VERSION = new MadStatus(0x04);
    public static final MadStatus UNSUPPORTED_METHOD = new MadStatus(0x08);
    public static final MadStatus UNSUPPORTED_ATTRIBUTE = new MadStatus(0x0C);
    public static final MadStatus INVALID_VALUE = new MadStatus(0x1C);

    public boolean isOk() {
        return code == 0;
    }

    @Override
    public String toString() {
        String meaning =
                switch (code) {
                    case 0 -> " (success)";
                    case 0x01 -> " (busy)";
                    case 0x02 -> " (redirect)";
                    case 0x04 -> " (unsupported version)";
                    case 0x08 -> " (unsupported method)";
                    case 0x0C -> " (unsupported method and attribute)";
                    case 0x1C -> " (invalid attribute or modifier value)";
                    default -> "";
                };
        return "0x" + HexFormat.of().toHexDigits((short) code) + meaning;
    }
}
