package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresUrlTest {
    private static final String URL = "jdbc:postgresql://127.0.0.1/heddle?password=hunter2";

    @Test
    void heddlesLimitsHoldOnlyWhereTheUrlStatesNone() {
        PGSimpleDataSource plain = PostgresUrl.source(URL);
        PGSimpleDataSource patient = PostgresUrl.source(URL + "&socketTimeout=30&connectTimeout=10&tcpKeepAlive=true");

        assertThat(plain.getSocketTimeout()).isEqualTo(5);
        assertThat(plain.getConnectTimeout()).isEqualTo(2);
        assertThat(patient.getSocketTimeout()).isEqualTo(30);
        assertThat(patient.getConnectTimeout()).isEqualTo(10);
        assertThat(patient.getTcpKeepAlive()).isTrue();
        assertThat(patient.getOptions()).isEqualTo(plain.getOptions());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            socketTimeout=0                                        | has gone silent
            socketTimeout=5s                                       | a number of seconds
            connectTimeout=-1                                      | a number of seconds
            options=-c%20lock_timeout=0                            | one locked row
            options=--idle-in-transaction-session-timeout=0s       | a frozen master
            options=-c%20work_mem=8MB%20-cSynchronous_Commit%3Doff | give a revoked key back
            """)
    void anOptionThatWouldBreakAGuaranteeIsRefusedWithTheReason(String option, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Database.postgres(URL + "&" + option))
                .withMessageContaining(reason)
                .withMessageNotContaining("hunter2");
    }
}
