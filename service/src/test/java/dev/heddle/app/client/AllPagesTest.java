package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.ListNodesResponse;
import dev.heddle.api.v1.Node;
import dev.heddle.web.rpc.Errors;
import io.grpc.StatusRuntimeException;
import org.junit.jupiter.api.Test;

class AllPagesTest {
    private int calls;

    @Test
    void aListThatChangesIsReadAgainFromItsStart() {
        ListNodesResponse all = AllPages.of(token -> page(token, calls++ == 1), ListNodesResponse::getNextPageToken);

        assertThat(all.getNodesList()).map(Node::getLid).containsExactly(3, 4);
        assertThat(all.getNextPageToken()).isEmpty();
    }

    @Test
    void oneThatNeverRestsIsGivenUp() {
        assertThatThrownBy(
                        () -> AllPages.of(token -> page(token, !token.isEmpty()), ListNodesResponse::getNextPageToken))
                .isInstanceOfSatisfying(
                        StatusRuntimeException.class,
                        error -> assertThat(CommandFailure.of(error, "sm1").status())
                                .isEqualTo(ExitStatus.FAILED));
    }

    private ListNodesResponse page(String token, boolean stale) {
        if (stale) {
            throw Errors.of(ErrorReason.STALE_PAGE_TOKEN, "page_token", "the list has changed");
        }
        return ListNodesResponse.newBuilder()
                .addNodes(Node.newBuilder().setLid(calls))
                .setNextPageToken(token.isEmpty() ? "second" : "")
                .build();
    }
}
