package dev.heddle.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.app.client.ClientTexts;
import dev.heddle.app.client.command.TargetTexts;
import dev.heddle.app.server.SettingsFiles;
import dev.heddle.format.HostNames;
import dev.heddle.format.export.HostList;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.store.StoredTexts;
import dev.heddle.web.rest.HttpTexts;
import dev.heddle.web.rpc.AccessScope;
import dev.heddle.web.rpc.RequestTexts;
import dev.heddle.web.security.AuthorizationTexts;
import dev.heddle.web.ufm.UfmTexts;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The first byte chooses a parser of short texts for the rest: what a request, a command line, a setting, a node or a stored
 * row may hold. Each may refuse in its own way and in no other.
 */
public final class TextTarget {
    private record Kind(Consumer<String> parser, List<String> samples) {
        Kind(Consumer<String> parser, String... samples) {
            this(parser, List.of(samples));
        }
    }

    private static final List<Kind> KINDS = List.of(
            new Kind(TextTarget::hostList, "gpu[01-04,7],login", "r[1-2]n[08-11].example"),
            new Kind(value(Guid::parse), "0x0002c90300000021"),
            new Kind(value(Gid::parse), "ff12:401b:ffff::1"),
            new Kind(value(ServiceId::parse), "tcp:4420", "0x1061144"),
            new Kind(value(PortSelector::parse), "ALL_CAS", "0x21"),
            new Kind(value(text -> AccessScope.parse(List.of(text.split(",", -1)))), "jobs,0x100-0x1ff,0x300"),
            new Kind(
                    ClientTexts::time,
                    "1h30m",
                    "yesterday 2:00",
                    "2026-03-01 22:30",
                    "2026-03-01T22:30+0200",
                    "since 2026-03-01T22:30:00.5Z"),
            new Kind(ClientTexts::url, "https://[::1]:8080/v1/subnets/rail2", "sm1:9090"),
            new Kind(TargetTexts::read, "leaf01[1-4],gpu[01,03],0x10-3,leaf01 port 3"),
            new Kind(
                    RequestTexts::name,
                    "gpu[01-02],cpu01 mlx5_0",
                    "leaf01[1-4]",
                    "spine01[1] - leaf01[37]",
                    "'leaf01' 0x0002c90200000010",
                    "subnets/default/ports/0x0002c90200000010-1",
                    "S-0002c90200000010",
                    "0x12"),
            new Kind(
                    RequestTexts::descriptions,
                    "MF0;core1:MCS8500/L02/U1\nMF0;core1:MCS8500/S01/U1\na.example mlx5_0\na HCA-1\nb mlx5_10\nb[1],c"),
            new Kind(RequestTexts::pageToken, RequestTexts.secondPage()),
            new Kind(RequestTexts::order, "name desc, load"),
            new Kind(
                    HttpTexts::request,
                    "/v1/subnets/default/jobs?jobId=a&validateOnly=true\n"
                            + "{\"flows\": [{\"from\": \"a\", \"weight\": 2}], \"pattern\": \"RING\", \"ttl\": \"1.5s\"}",
                    "/v1/subnets/default/events?types=A,B&minSeverity=INFO&startTime=2026-03-01T18:00:00Z&pageSize=5\n",
                    "/v1/subnets/default/partitions/0x10?updateMask=displayName\n{\"name\": \"subnets/default/partitions/0x0010\"}"),
            new Kind(UfmTexts::body, """
                    {"pkey": "0x10", "guids": ["21", "0x22"], "memberships": ["full", "limited"], "index0": "True",
                     "ip_over_ib": false, "mtu_limit": 4, "rate_limit": 2.5, "service_level": 1, "hosts_names": "a[1-2]"}"""),
            new Kind(AuthorizationTexts::read, "Basic dXNlcjpzZWNyZXQ=", "Bearer secret"),
            new Kind(SettingsFiles::value, SettingsFiles.VALUES),
            new Kind(
                    StoredTexts::databaseUrl,
                    "jdbc:postgresql://a:5432,b/heddle?user=u&socketTimeout=15&options=-c%20lock_timeout=3s"),
            new Kind(StoredTexts::traffic, "RING\n0x21 0x31\n0x22 0x32", "FLOWS\n0x21 0x31 2.0"),
            new Kind(StoredTexts::localRecord, StoredTexts.LOCAL_RECORD),
            new Kind(StoredTexts::sweep, StoredTexts.SWEEP));

    private TextTarget() {}

    static Stream<byte[]> seeds() {
        return IntStream.range(0, KINDS.size())
                .boxed()
                .flatMap(i -> KINDS.get(i).samples.stream().map(sample -> (char) (int) i + sample))
                .map(input -> input.getBytes(StandardCharsets.UTF_8));
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        if (bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) < KINDS.size()) {
            KINDS.get(bytes[0]).parser.accept(new String(bytes, 1, bytes.length - 1, StandardCharsets.UTF_8));
        }
    }

    /** A value reads back as it is printed. */
    private static <T> Consumer<String> value(Function<String, T> parser) {
        return text -> {
            T value;
            try {
                value = parser.apply(text);
            } catch (IllegalArgumentException refusal) {
                return;
            }
            assertThat(parser.apply(value.toString())).isEqualTo(value);
        };
    }

    /** Answers and exports print hosts as such lists, which requests take back. */
    private static void hostList(String text) {
        List<String> hosts;
        try {
            hosts = HostNames.expand(text);
        } catch (IllegalArgumentException refusal) {
            return;
        }
        if (hosts.size() < 1000 && hosts.stream().allMatch(host -> host.matches("[\\w.-]{1,64}"))) {
            assertThat(Set.copyOf(HostNames.expand(HostList.of(hosts)))).isEqualTo(Set.copyOf(hosts));
        } else if (hosts.size() < 1000) {
            assertThat(HostList.of(hosts)).isNotNull();
        }
    }
}
