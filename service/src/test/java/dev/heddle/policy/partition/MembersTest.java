package dev.heddle.policy.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MembersTest {

    private static List<Member> some(Random random) {
        return Stream.generate(() -> Member.of(
                        random.nextInt(8) == 0
                                ? List.of(PortSelector.Keyword.values()).get(random.nextInt(5))
                                : new PortSelector.Port(new Guid(1 + random.nextInt(30))),
                        List.of(Access.values()).get(random.nextInt(3))))
                .limit(random.nextInt(20))
                .toList();
    }

    @Test
    void editsAgreeWithSortingAnew() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            List<Member> first = some(random);
            List<Member> added = some(random);
            Set<PortSelector> removed = some(random).stream().map(Member::ports).collect(Collectors.toSet());
            Members before = Members.of(first);

            Members after = before.plus(added).minus(removed);

            assertThat(after)
                    .isEqualTo(Members.of(Stream.concat(first.stream(), added.stream())
                            .filter(member -> !removed.contains(member.ports()))
                            .toList()));
            assertThat(after.notIn(before))
                    .isEqualTo(after.stream()
                            .filter(member -> !before.contains(member))
                            .toList());
            assertThat(before.notIn(after))
                    .isEqualTo(before.stream()
                            .filter(member -> !after.contains(member))
                            .toList());
        }
    }
}
