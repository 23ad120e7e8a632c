package dev.heddle.util.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 1000})
    void runsEveryRoundOnceEvenWithinAnotherLoop(int count) {
        AtomicIntegerArray runs = new AtomicIntegerArray(count);

        Parallel.forEach(3, outer -> Parallel.forEach(count, runs::incrementAndGet));

        assertThat(IntStream.range(0, count).map(runs::get).filter(times -> times == 3))
                .hasSize(count);
    }

    @Test
    void staysInThePoolOfItsCaller() {
        ForkJoinPool pool = new ForkJoinPool(3);
        ForkJoinPool[] used = new ForkJoinPool[1000];
        try {
            pool.submit(() -> Parallel.setAll(used, round -> ForkJoinTask.getPool()))
                    .join();
        } finally {
            pool.shutdown();
        }

        assertThat(used).containsOnly(pool);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 999})
    void passesOnTheFailureOfAnyRound(int failing) {
        assertThatIllegalStateException()
                .isThrownBy(() -> Parallel.forEach(1000, round -> {
                    if (round == failing) {
                        throw new IllegalStateException();
                    }
                }));
    }
}
