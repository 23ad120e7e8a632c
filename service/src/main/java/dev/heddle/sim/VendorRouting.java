package dev.heddle.sim;

/** What NVIDIA's manager may have left on in a switch. Any but the first makes it forward otherwise than its LFT says. */
public enum VendorRouting {
    OFF,
    /** Adaptive routing that ends with the next Set of the LFT. */
    ADAPTIVE_UNTIL_WRITTEN,
    ADAPTIVE,
    PRIVATE_LFTS
}
