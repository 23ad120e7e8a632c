package dev.heddle.benchmark;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** The parts of the benchmark, in the order of a full run. The quick ones come first. */
enum Section {
    BRINGUP(BringUp::measure),
    REPAIR(CutLink::measure),
    FLOOD(ReaderFlood::measure),
    LARGE(LargestFabric::measure),
    LATENCY(ReadLatency::measure),
    SCRAPE(Scrape::measure),
    SA(SaSpeed::measure),
    MULTICAST(RootMeasures::measure),
    FAILOVER(Failover::measure),
    SLOW(SlowLinkLoads::measure),
    DECAY(RepairDecay::measure),
    BALANCE(AutoBalance::measure),
    JOBS(JobRouting::measure),
    ROUTING(EngineSpeed::measure),
    JMH(Jmh::measure),
    STRESS(Soak::measure);

    @SuppressWarnings("ImmutableEnumChecker") // A method reference holds no state.
    private final Trial.Part part;

    Section(Trial.Part part) {
        this.part = part;
    }

    static List<Section> usual() {
        return List.copyOf(EnumSet.range(BRINGUP, ROUTING));
    }

    void measure(Trial trial) throws IOException {
        part.measure(trial);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
