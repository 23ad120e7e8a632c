package dev.heddle.app.cli;

import dev.heddle.app.server.HeddleServer;
import dev.heddle.app.server.StartupException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** {@code heddle serve}. Each flag only sets the property of its name, so flags and files are checked in one place. */
@Command(
        name = "serve",
        sortOptions = false,
        sortSynopsis = false,
        description =
                "Manage a subnet, and serve it over REST, gRPC and Prometheus. With no arguments, a simulated demo fabric.",
        footer = "%nEvery flag is also a property: --http-port is heddle.http-port, and HEDDLE_HTTP_PORT in the"
                + " environment. Give any other setting as --heddle.NAME=VALUE; docs/configuration.md lists them.")
@SuppressWarnings({"UnusedVariable", "NullAway.Init"
}) // picocli fills the fields, and properties() reads them through it.
final class ServeCommand implements Callable<Integer> {
    /** How each source of a fabric is switched off, so that one given as a flag wins over another in a file. */
    private static final Map<String, String> NO_SOURCE =
            Map.of("heddle.umad", "false", "heddle.topology", "", "heddle.generate", "");

    @Option(
            names = "--umad",
            arity = "0..1",
            fallbackValue = "true",
            preprocessor = NoOptionAsValue.class,
            paramLabel = "DEVICE[:PORT]",
            description =
                    "Manage real hardware through libibumad, on this port, which its GUID may name, or the first that is up.")
    private String umad;

    @Option(names = "--topology", paramLabel = "FILE", description = "Simulate the fabric of an ibnetdiscover file.")
    private String topology;

    @Option(
            names = "--generate",
            paramLabel = "SPEC",
            description = "Simulate a generated fabric, such as fattree2:8 or torus:4x4:2.")
    private String generate;

    @Mixin
    private RoutingOptions routing;

    @Option(
            names = "--priority",
            paramLabel = "N",
            description = "From 0 to 15; the highest manager becomes master. Default: 0.")
    private String priority;

    @Option(names = "--observe", description = "Read the fabric beside another manager, and write nothing.")
    private boolean observe;

    @Option(names = "--config", paramLabel = "FILE", description = "Settings, as YAML or *.properties.")
    private String config;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where state is kept. Default: heddle-data, or heddle-data/simulated without hardware.")
    private String dataDir;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "Where the API listens. Default: 127.0.0.1.")
    private String bind;

    @Option(
            names = "--http-port",
            paramLabel = "N",
            description = "REST and metrics; 0 picks a free port. Default: 8080.")
    private String httpPort;

    @Option(names = "--grpc-port", paramLabel = "N", description = "gRPC; 0 picks a free port. Default: 9090.")
    private String grpcPort;

    @Unmatched
    private List<String> others = new ArrayList<>();

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        HeddleServer server = new HeddleServer();
        server.reloadOnHangup();
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "shutdown"));
        try {
            server.start(properties());
        } catch (StartupException failure) {
            spec.commandLine().getErr().println("heddle: " + failure.getMessage());
            return ExitCode.SOFTWARE;
        }
        server.awaitClose();
        return ExitCode.OK;
    }

    Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>();
        for (String argument : others) {
            if (!argument.matches("--[^=]+\\.[^=]+=.*")) {
                throw new ParameterException(spec.commandLine(), "Unknown option: '" + argument.split("=", 2)[0] + "'");
            }
            String[] parts = argument.substring(2).split("=", 2);
            properties.put(parts[0], parts[1]);
        }
        for (OptionSpec flag : spec.commandLine().getParseResult().matchedOptions()) {
            Object value = flag.getValue();
            properties.put("heddle." + flag.longestName().substring(2), String.valueOf(value));
        }
        if (NO_SOURCE.keySet().stream().anyMatch(properties::containsKey)) {
            NO_SOURCE.forEach(properties::putIfAbsent);
        }
        return properties;
    }

    /** picocli would take a property that follows {@code --umad} for the name of a device. */
    static final class NoOptionAsValue implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (" ".equals(info.get("separator"))
                    && !rest.isEmpty()
                    && rest.peek().startsWith("-")) {
                rest.push("true");
            }
            return false;
        }
    }
}
