package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.v1.ListNodesRequest;
import dev.heddle.api.v1.ListSwitchesRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageTest {
    private static final List<Long> ITEMS =
            LongStream.rangeClosed(1, 10).boxed().toList();
    private static final ListNodesRequest FIRST =
            ListNodesRequest.newBuilder().setParent("subnets/a").setPageSize(3).build();
    private static final ListNodesRequest SECOND =
            FIRST.toBuilder().setPageToken(Page.of(FIRST, 7, ITEMS).nextToken()).build();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 5, 10, 11})
    void pagesOfAnySizeGiveEachItemOnce(int size) {
        List<Long> seen = new ArrayList<>();
        ListNodesRequest.Builder request = FIRST.toBuilder().setPageSize(size);
        do {
            Page<Long> page = Page.of(request.build(), 7, ITEMS);
            assertThat(page.items()).isNotEmpty();
            assertThat(page.totalSize()).isEqualTo(10);
            seen.addAll(page.items());
            request.setPageToken(page.nextToken());
        } while (!request.getPageToken().isEmpty());

        assertThat(seen).isEqualTo(ITEMS);
    }

    @Test
    void theSizeMayChangeBetweenPages() {
        assertThat(Page.of(SECOND.toBuilder().setPageSize(2).build(), 7, ITEMS).items())
                .containsExactly(4L, 5L);
    }

    @Test
    void aTokenDiesWithItsRevision() {
        assertThatThrownBy(() -> Page.of(SECOND, 8, ITEMS)).hasMessageStartingWith("ABORTED: page_token:");
    }

    @Test
    void anotherProcessTakesATokenOfAHistoryOnlyWhileItHasThatEntry() {
        // The token of another process, whose last entry was 3.
        assertThat(Page.ofHistory(SECOND, List.of(4L, 3L, 2L), id -> id).items())
                .containsExactly(2L);
        assertThatThrownBy(() -> Page.ofHistory(SECOND, List.of(2L, 1L), id -> id))
                .hasMessageStartingWith("ABORTED: page_token:");
    }

    @Test
    void aTokenFitsNoOtherFilterSubnetOrCollection() {
        ListSwitchesRequest switches = ListSwitchesRequest.newBuilder()
                .setParent(SECOND.getParent())
                .setPageToken(SECOND.getPageToken())
                .build();

        assertThat(List.of(
                        SECOND.toBuilder().setQ("leaf").build(),
                        SECOND.toBuilder().setParent("subnets/b").build(),
                        switches))
                .allSatisfy(request -> assertThatThrownBy(() -> Page.of(request, 7, ITEMS))
                        .hasMessageStartingWith("INVALID_ARGUMENT: page_token:"));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Limits.MAX_PAGE_SIZE + 1})
    void aSizePastTheLimitIsRefused(int size) {
        assertThatThrownBy(() -> Page.of(FIRST.toBuilder().setPageSize(size).build(), 7, ITEMS))
                .hasMessageStartingWith("INVALID_ARGUMENT: page_size:");
    }

    @Test
    void aHistoryMayGrowBetweenPages() {
        Page<Long> first = Page.ofHistory(FIRST, List.of(5L, 4L, 3L, 2L, 1L), id -> id);
        Page<Long> second = Page.ofHistory(
                FIRST.toBuilder().setPageToken(first.nextToken()).build(),
                List.of(7L, 6L, 5L, 4L, 3L, 2L, 1L),
                id -> id);

        assertThat(first.items()).containsExactly(5L, 4L, 3L);
        assertThat(second.items()).containsExactly(2L, 1L);
        assertThat(second.nextToken()).isEmpty();
    }
}
