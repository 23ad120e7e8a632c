package dev.heddle.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostNamesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a                   | a",
                "a, b,               | a b",
                "n[08-10,7],login    | n08 n09 n10 n7 login",
                "r[1-2]n[9-10]-ib    | r1n9-ib r1n10-ib r2n9-ib r2n10-ib"
            })
    void slurmsRangesAreExpanded(String list, String hosts) {
        assertThat(String.join(" ", HostNames.expand(list))).isEqualTo(hosts);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ",", "a[", "a]", "a[]", "a[2-1]", "a[x]", "a[[1]]", "a[0-999999999]", "a[1-999][1-999]"})
    void aMalformedOrEndlessListIsRefused(String list) {
        assertThatIllegalArgumentException().isThrownBy(() -> HostNames.expand(list));
    }
}
