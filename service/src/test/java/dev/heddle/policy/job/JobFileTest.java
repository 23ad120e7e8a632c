package dev.heddle.policy.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.format.FormatException;
import dev.heddle.format.Lines;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
    private static final Topology DEMO = FabricSpec.parse("demo").generate().topology();

    private static List<JobFile.Entry> parse(String text) {
        return JobFile.parse(Lines.of("jobs", text), DEMO);
    }

    private static Guid port(String description) {
        return DEMO.endPorts().stream()
                .filter(port -> port.node().description().equals(description))
                .findFirst()
                .orElseThrow()
                .guid();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "j all-to-all gpu03 gpu01 gpu02",
                "\uFEFF# jobs\r\n\r\n  j\tALL-TO-ALL\tGPU03   Gpu01\u00A0gpu02 # training\r\n",
                "[root@head ~]# cat jobs\nj all_to_all gpu[03,01-02]\n[root@head ~]#",
                "j alltoall gpu03,gpu[01, 02]",
                "\"j\",\"all\u2013to\u2013all\",\"gpu03\",\"gpu[01,02]\",,\n,,,,\n",
                "j;All-to-all;gpu03;gpu01.example;gpu02"
            })
    void anySpellingGivesTheSameJob(String text) {
        List<List<Guid>> rails = List.of(
                List.of(port("gpu03 mlx5_0"), port("gpu01 mlx5_0"), port("gpu02 mlx5_0")),
                List.of(port("gpu03 mlx5_1"), port("gpu01 mlx5_1"), port("gpu02 mlx5_1")));
        assertThat(parse(text))
                .containsExactly(
                        new JobFile.Entry("j", 3, new Collective(Collective.Pattern.ALL_TO_ALL, rails), List.of()));
    }

    @Test
    void aPortGuidIsARankOfItsOwn() {
        List<Guid> ports = List.of(port("gpu01 mlx5_1"), port("gpu02 mlx5_0"), port("cpu01 mlx5_0"));
        assertThat(parse("j tree %s %s cpu01"
                                .formatted(ports.get(0), ports.get(1).digits()))
                        .get(0)
                        .traffic())
                .isEqualTo(new Collective(Collective.Pattern.TREE, List.of(ports)));
    }

    @Test
    void aJobOfOneHostHasNoPorts() {
        JobFile.Entry job = parse("j ring gpu01").get(0);
        assertThat(job.traffic().ports()).isEmpty();
        assertThat(job.notes()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "Jobs of Tuesday         | expected ring, all-to-all or tree, not 'of'",
                "=======                 | expected a pattern and hosts after '======='",
                "b ring                  | job 'b' has no hosts",
                "a ring cpu01 cpu02      | line 1 already has a job named 'a'",
                "b ring gpu[08-09]       | the topology has no host 'gpu09'",
                "b ring gpu01 leaf01     | the topology has no host 'leaf01'",
                "b ring gpu[01-02] GPU01 | 'GPU01' is in this job already",
                "b ring gpu[02-01]       | 'gpu[02-01]': '02-01' is neither a number nor a rising range",
                "b ring gpu[01-0         | 'gpu[01-0': must be host names",
                "b ring gpu01 0x1        | no cabled port of a host has the GUID",
                "b\uFFFD ring gpu01      | the job's name is in an unknown encoding"
            })
    void anErrorNamesItsLineAndCause(String line, String cause) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> parse("a ring gpu01 gpu02\n" + line))
                .withMessageStartingWith("jobs, line 2: " + cause);
    }

    @Test
    void aFileWithoutJobsIsAnError() {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> parse("# none\n"))
                .withMessageStartingWith("jobs: holds no job");
    }

    @Test
    void jobsAreLimited() {
        String text = IntStream.rangeClosed(0, JobLimits.MAX_JOBS)
                .mapToObj(job -> job + " ring cpu01\n")
                .collect(Collectors.joining());
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> parse(text))
                .withMessage("jobs, line 10001: the limit is 10000 jobs");
    }

    @Test
    void flowsAreLimitedForOneJobAndForAll() {
        Topology large = FabricSpec.parse("mesh:21:200").generate().topology();
        String four = IntStream.range(0, 4)
                .mapToObj(job -> job + " all-to-all node[00001-04096]\n")
                .collect(Collectors.joining());

        assertThat(JobFile.parse(Lines.of("jobs", four), large)).hasSize(4);
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> JobFile.parse(Lines.of("jobs", four + "x all-to-all node[00001-00200]"), large))
                .withMessageContaining("line 5: the jobs up to here have");
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> JobFile.parse(Lines.of("jobs", "x all-to-all node[00001-04097]"), large))
                .withMessageContaining("this job has 16781312 flows");
    }
}
