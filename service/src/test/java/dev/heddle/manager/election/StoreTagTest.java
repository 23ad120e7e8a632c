package dev.heddle.manager.election;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.model.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoreTagTest {
    private static final Guid SELF = new Guid(50);
    private static final Guid PEER = new Guid(60);
    private static final long SM_KEY = Candidacy.DEFAULT.smKey();
    private static final StoreTag TAG = new StoreTag(-2, 77, -5, true, false);

    private final Election election = new Election(SELF, Candidacy.DEFAULT, false, (term, reason) -> {});

    @Test
    void aTagSurvivesTheWireAndLeavesSmInfoAlone() {
        Mad plain = smp(PEER, SM_KEY);
        for (StoreTag tag : List.of(TAG, StoreTag.UNKNOWN, new StoreTag(1, Long.MAX_VALUE, 9, false, true))) {
            Mad marked = Mad.wrap(tag.mark(plain).toBytes());

            assertThat(StoreTag.of(marked)).contains(tag);
            assertThat(StoreTag.erase(marked)).isEqualTo(plain);
        }
    }

    @Test
    void zerosGarbageAndAnEchoAreNoMarker() {
        byte[] ones = new byte[Smp.DATA.length()];
        Arrays.fill(ones, (byte) 0xFF);
        Mad garbage = smp(SELF, SM_KEY).edit().set(Smp.DATA, ones).build();
        SmInfo answer = smp(PEER, SM_KEY).attribute(SmInfo.TYPE);

        for (Mad request : List.of(smp(SELF, SM_KEY), garbage, TAG.mark(smp(SELF, SM_KEY)))) {
            assertThat(StoreTag.of(request.response(MadStatus.OK, answer))).isEmpty();
        }
    }

    @Test
    void ourTagIsUnknownUntilOneIsSupplied() {
        assertThat(StoreTag.of(election.question(DirectedPath.LOCAL).mad())).contains(StoreTag.UNKNOWN);

        election.exchangeTags(() -> TAG, (manager, state, tag) -> {});

        assertThat(StoreTag.of(election.question(DirectedPath.LOCAL).mad())).contains(TAG);
    }

    @Test
    void theListenerHearsOnlyOtherHeddlesThatShowOurKeyAndAValidState() {
        List<List<Object>> heard = new ArrayList<>();
        election.exchangeTags(() -> TAG, (manager, state, tag) -> heard.add(List.of(manager, state, tag)));
        SmInfo stateless = smp(PEER, SM_KEY).attribute(SmInfo.TYPE).with(SmInfo.SM_STATE, 9);

        election.hear(smp(PEER, SM_KEY));
        election.hear(TAG.mark(smp(PEER, SM_KEY + 1)));
        election.hear(TAG.mark(smp(SELF, SM_KEY)));
        election.hear(TAG.mark(Values.lidRoutedSet(stateless, 0)));
        election.hear(TAG.mark(smp(PEER, SM_KEY)));

        assertThat(heard).containsExactly(List.of(PEER, SmState.STANDBY, TAG));
    }

    private static Mad smp(Guid manager, long key) {
        return Values.lidRoutedSet(SmInfo.of(manager, key, 3, 4, SmState.STANDBY), 0);
    }
}
