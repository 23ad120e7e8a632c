package dev.heddle.manager.whatif;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SidePoolTest {
    @Test
    void parallelStreamsStayOutOfTheCommonPool() {
        try (SidePool pool = new SidePool()) {
            Set<ForkJoinPool> used = pool.run(() -> IntStream.range(0, 10_000)
                    .parallel()
                    .mapToObj(i -> ForkJoinTask.getPool())
                    .collect(toSet()));

            assertThat(used).singleElement().isNotNull().isNotSameAs(ForkJoinPool.commonPool());
        }
    }

    @Test
    void aFailureReachesTheCallerAsItWasThrown() {
        RuntimeException failure = new IllegalArgumentException("no");
        try (SidePool pool = new SidePool()) {
            assertThatThrownBy(() -> pool.run(() -> {
                        throw failure;
                    }))
                    .isSameAs(failure);
        }
    }
}
