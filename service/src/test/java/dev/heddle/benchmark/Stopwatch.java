package dev.heddle.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Collection;

/** Wall time since it was made. */
final class Stopwatch {
    private final long start = System.nanoTime();

    static double time(Runnable work) {
        Stopwatch watch = new Stopwatch();
        work.run();
        return watch.seconds();
    }

    /** The sample that this share of all does not exceed. */
    static double percentile(Collection<Double> samples, double share) {
        return samples.stream().sorted().toList().get((int) Math.ceil(share * samples.size()) - 1);
    }

    static double median(Collection<Double> samples) {
        return percentile(samples, 0.5);
    }

    static void pause(Duration time) {
        Uninterruptibles.sleepUninterruptibly(time);
    }

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }
}
