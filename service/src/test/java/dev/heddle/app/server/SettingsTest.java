package dev.heddle.app.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.web.security.AccessRole;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final String YAML = """
            # Café rack
            heddle:
              umad: mlx5_0:1
              engine: [ftree, updn]
              priority: 14
              m-key: 0x10
              root-guids: [0x0002c90200000090, 0002090200000010]
              sweep-interval: 30
              multicastRoot: average-hops
              subnets:
                rail-2:
                  generate: torus:4x4:2
                  engine: dor
                  subnet-prefix: 0xfe80000000000001
            """;

    @TempDir
    Path folder;

    @Test
    void withNothingSetItIsTheDemoOnLoopback() {
        Settings settings = new Settings(Map.of());

        assertThat(settings.server().bind() + ":" + settings.server().httpPort() + ","
                        + settings.server().grpcPort())
                .isEqualTo("127.0.0.1:8080,9090");
        assertThat(settings.subnets())
                .singleElement()
                .satisfies(subnet -> assertThat(subnet.fabric().source()).isEqualTo("demo"));
        assertThat(resolve(settings, 0)).isEqualTo(SubnetSettings.DEFAULT);
    }

    @Test
    void emptyGroupsAndAnEmptyDeviceAskForNothing() throws IOException {
        Map<String, String> flags = config("a.yaml", "heddle:\n  security:\n  subnets:\n  # observe: true\n", UTF_8);
        flags.put("heddle.umad", "");

        assertThat(new Settings(flags).subnets())
                .singleElement()
                .matches(subnet -> subnet.fabric().isSimulated());
    }

    @Test
    void guidsAndKeysAreReadAsTyped() throws IOException {
        SubnetSettings first = resolve(new Settings(config("a.yaml", YAML, UTF_8)), 0);

        assertThat(first.sweeps().managementKey().value()).isEqualTo(16);
        assertThat(first.sweeps().routing().options().roots())
                .containsExactly(new Guid(0x2c90200000090L), new Guid(0x2090200000010L));
        assertThat(first.sweeps().routing().engines()).containsExactly("ftree", "updn");
        assertThat(first.sweeps().rootMeasure()).isEqualTo(RootMeasure.AVERAGE_HOPS);
        assertThat(first.sweepInterval()).isEqualTo(Duration.ofSeconds(30));
    }

    @Test
    void aFurtherSubnetTakesTheManagersSettingsAndNotTheFabrics() throws IOException {
        Map<String, String> flags = config("a.yaml", YAML, UTF_8);
        flags.putAll(Map.of("heddle.observe", "true", "heddle.engine", "minhop", "heddle.priority", "3"));
        Settings settings = new Settings(flags);

        SubnetSettings second = resolve(settings, 1);

        assertThat(resolve(settings, 0).sweeps().routing().engines()).containsExactly("minhop");
        assertThat(settings.subnets().get(1).name()).isEqualTo("rail-2");
        assertThat(settings.subnets().get(1).fabric().isSimulated()).isTrue();
        assertThat(second.observe()).isTrue();
        assertThat(second.candidacy().priority()).isEqualTo(3);
        assertThat(second.sweeps().routing().engines()).containsExactly("dor");
        assertThat(second.sweeps().routing().options().roots()).isEmpty();
        assertThat(second.sweeps().subnetPrefix()).isEqualTo(0xfe80000000000001L);
    }

    @Test
    void aFileMayBeSavedInAnyEditor() throws IOException {
        SubnetSettings clean = resolve(new Settings(config("a.yaml", YAML, UTF_8)), 0);

        assertThat(resolve(new Settings(config("b.yml", "\ufeff---\r\n" + YAML.replace("\n", "  \r\n"), UTF_8)), 0))
                .isEqualTo(clean);
        assertThat(resolve(new Settings(config("c.conf", YAML, UTF_16)), 0)).isEqualTo(clean);
        assertThat(resolve(new Settings(config("d.yaml", YAML.replace(' ', '\u00A0'), UTF_8)), 0))
                .isEqualTo(clean);
        refusal(config("e.yaml", "# Zürich\nheddle.data-dir: /srv/zürich", ISO_8859_1))
                .hasMessageEndingWith("e.yaml, line 2: this is in an unknown encoding: save the file as UTF-8");
        refusal(config("f.yaml", "heddle:\r\n\f  lmc: 1", UTF_8))
                .hasMessageContaining("line 2: this is not plain text");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            heddle.engin=dor         | heddle.engin is not a setting
            heddle.engine=dor        | heddle.engine is set twice
            heddle.observe=true # on | heddle.observe: 'true # on' is not true or false
            """)
    void aFaultyPropertyNamesItsLine(String line, String cause) throws IOException {
        refusal(config("a.properties", "! routing\nheddle.engine=ftree,\\\n  updn\n" + line, UTF_8))
                .hasMessageContaining("a.properties, line 4: " + cause);
    }

    @Test
    void aDamagedCertificateStopsTheStartAndIsNamed() throws IOException {
        Path cut = Files.writeString(folder.resolve("api.crt"), "-----BEGIN CERTIFICATE-----\nMIIC");

        refusal(Map.of(
                        "heddle.security.tls-bundle",
                        "api",
                        "spring.ssl.bundle.pem.api.keystore.certificate",
                        "file:" + cut))
                .hasMessageStartingWith(
                        "spring.ssl.bundle.pem.api.keystore: these PEM files cannot be used: Missing certificates");
    }

    @Test
    void propertiesAreReadToo() throws IOException {
        Settings settings = new Settings(config("a.PROPERTIES", """
                heddle.http-port = 81\s
                heddle.security.tls-bundle=api
                heddle.security.certificates.admin.example.org=OPERATOR
                """, UTF_8));

        assertThat(settings.server().httpPort()).isEqualTo(81);
        assertThat(settings.server().security().certificates())
                .isEqualTo(Map.of("admin.example.org", AccessRole.OPERATOR));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "heddle:\\n  lmc: 1\\n  engin: updn     | line 3: heddle.engin is not a setting; the nearest is heddle.engine",
                "priority: 3                            | line 1: priority is not a setting; the nearest is heddle.priority",
                "heddle:\\n  lmc: 1\\n  lmc: 2          | line 3: heddle.lmc is set twice",
                "heddle:\\n\\tlmc: 1                    | line 2: found character",
                "heddle:\\n  observe:\\n  lmc: 1        | line 2: heddle.observe has no value",
                "heddle.security.tokens.a:\\n  scope: [] | line 2: heddle.security.tokens.a.scope has no value",
                "heddle.security.tokens.a: {scope:jobs} | line 1: a name here is no setting",
                "heddle.security.tokens.a: {secret:5ec4e7} | line 1: a name here is no setting",
                "heddle.security.tokens.a.scope: {jobs} | line 1: a name here is no setting",
                "heddle.security.tokens.a.scopes: []    | line 1: a name here is no setting",
                "heddle.m-key: *5ec4e7                  | line 1: found undefined alias; a value",
                "heddle.m-key: !5ec4e7!x y              | line 1: found undefined tag handle; a value",
                "heddle.m-key: !!5ec4e7 y               | line 1: Global tag is not allowed; a value",
                "heddle.lmc=1                           | line 1: expected YAML",
                "heddle:\\n  m-key: \"0x5ec4e7          | line 2: found unexpected end of stream",
                "heddle: &a {subnets: *a}               | line 1: the settings nest too deeply",
                "server:\\n  port: 80                   | line 2: server.port has no effect; set heddle.http-port"
            })
    void aFaultyFileNamesItsLine(String text, String message) throws IOException {
        refusal(config("a.yaml", text.replace("\\n", "\n").replace("\\t", "\t"), UTF_8))
                .hasMessageContaining("a.yaml, " + message)
                .hasMessageNotContaining("5ec4e7");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "http-port=eighty                    | heddle.http-port: 'eighty' is not a whole number",
                "http-port=70000                     | heddle.http-port: must be from 0 to 65535",
                "observe=perhaps                     | heddle.observe: 'perhaps' is not true or false",
                "sweep-interval=often                | heddle.sweep-interval: 'often' is not a span of time",
                "subnets.b.sweep-interval=-1s        | heddle.subnets.b.sweep-interval: must be from 0s",
                "multicast-root=best                 | is not one of max-hops, average-hops",
                "priority=16                         | priority runs from 0 to 15",
                "subnets.b.engine=best               | subnet b: ",
                "subnets.B_2.engine=dor              | 'B_2' cannot name a subnet",
                "topology=missing.topo               | missing.topo",
                "generate=cube                       | cube",
                "config=missing.yaml                 | missing.yaml: there is no such file",
                "umad=true topology=a                | only one of umad, topology and generate",
                "m-key=5ec4e7                        | m-key: must be 0x",
                "database-url=postgres://a:5ec4e7@b  | heddle.database-url: ",
                "security.tokens.a.secret=5ec4e7     | heddle.security.tokens.a: needs a secret of at least 16",
                "security.tokens.a.role=operator     | heddle.security.tokens.a: needs a secret",
                "security.tokens.a.secret=${NOT_SET_ANYWHERE_AT_ALL} | heddle.security.tokens.a: needs a secret",
                "security.tokens.a.secret=5ec4e75ec4e75ec4e7 security.tokens.a.scope=jobs | needs the role operator",
                "security.tokens.a.secret=5ec4e75ec4e75ec4e7 security.tokens.a.scope= | cannot be empty",
                "security.tokens.a.secret=5ec4e75ec4e75ec4e7 security.tokens.a.scope=job | a scope lists 'jobs'",
                "security.tokens.a.secret=5ec4e75ec4e75ec4e7 security.tokens.a.scope=0x200-0x100 | not a rising range",
                "security.tokens.a.secret=5ec4e75ec4e75ec4e7 security.tokens.a.scope=0x100-0x8200 | not a rising range",
                "security.tokens.a.secret=5ec4e75ec4e75ec4e7 security.tokens.a.scope=0x100-0x7fff | a scope ends at 0x7ffe",
                "security.certificate-scopes.a.b=jobs | names 'a.b', and certificates does not",
                "security.certificates.a=viewer      | client certificates need TLS",
                "security.tls-bundle=api             | there is no bundle 'api'",
                "bind=0.0.0.0                        | listening on 0.0.0.0 needs credentials"
            })
    void aBadSettingStopsTheStartInOneLineThatHoldsNoSecret(String settings, String message) {
        Map<String, String> flags = new HashMap<>();
        for (String setting : settings.split(" ", -1)) {
            flags.put("heddle." + setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }

        refusal(flags).hasMessageContaining(message).hasMessageNotContainingAny("5ec4e7", "\n", "Exception");
    }

    @Test
    void clientCertificatesNeedAnAuthorityOfTheirOwn() {
        refusal(Map.of(
                        "heddle.security.tls-bundle",
                        "api",
                        "heddle.security.certificates.a",
                        "viewer",
                        "spring.ssl.bundle.pem.api.keystore.certificate",
                        "file:a.crt"))
                .hasMessageContaining("truststore");
    }

    @Test
    void aTakenPortIsFoundBeforeAnythingIsOpened() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            refusal(Map.of("heddle.grpc-port", String.valueOf(taken.getLocalPort())))
                    .hasMessageContainingAll(":" + taken.getLocalPort(), "--grpc-port");
        }
        assertThat(folder.resolve("data")).doesNotExist();
    }

    @Test
    void theManualNamesEverySetting() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));

        assertThat(new SettingNames().names)
                .filteredOn(name -> !name.startsWith(Settings.SUBNETS))
                .hasSizeGreaterThan(30)
                .allSatisfy(name -> assertThat(manual.contains("`" + name.substring("heddle.".length()) + "`"))
                        .as(name)
                        .isTrue());
    }

    private AbstractThrowableAssert<?, ?> refusal(Map<String, String> flags) {
        Map<String, String> all = new HashMap<>(Map.of(
                "heddle.http-port",
                "0",
                "heddle.grpc-port",
                "0",
                "heddle.data-dir",
                folder.resolve("data").toString()));
        all.putAll(flags);
        try (HeddleServer server = new HeddleServer()) {
            return assertThatThrownBy(() -> server.start(all)).isInstanceOf(StartupException.class);
        }
    }

    private Map<String, String> config(String name, String text, Charset charset) throws IOException {
        return new HashMap<>(Map.of(
                "heddle.config",
                Files.writeString(folder.resolve(name), text, charset).toString()));
    }

    private static SubnetSettings resolve(Settings settings, int index) {
        return settings.subnets().get(index).resolve();
    }
}
