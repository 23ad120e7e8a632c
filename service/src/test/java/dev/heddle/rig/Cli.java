package dev.heddle.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.app.cli.Heddle;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs client commands in the test's own process. It always has a URL, so that none goes to the default port. */
public record Cli(Map<String, String> environment) {
    public Cli {
        assertThat(environment.get("HEDDLE_URL")).isNotBlank();
    }

    public static Cli at(String url) {
        return new Cli(Map.of("HEDDLE_URL", url));
    }

    public static Cli of(LocalHeddle heddle) {
        return at("127.0.0.1:" + heddle.server().grpcPort());
    }

    public Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Cli(more);
    }

    public Result run(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = run(out, err, args);
        return new Result(status, out.toString(), err.toString());
    }

    public int run(Writer out, Writer err, String... args) {
        return new Heddle(environment, Clock.systemUTC(), out)
                .run(parser -> parser.setOut(new PrintWriter(out, true)).setErr(new PrintWriter(err, true)), args);
    }

    public record Result(int status, String out, String err) {
        public Result expect(int expected) {
            assertThat(status).as("the exit status, after%n%s%s", out, err).isEqualTo(expected);
            return this;
        }

        /** Standard output, of a command that must have succeeded. */
        public String ok() {
            return expect(0).out();
        }

        /** The one line of a command that must have failed with this status, and printed nothing else. */
        public String error(int expected) {
            assertThat(expect(expected).out()).isEmpty();
            assertThat(err).startsWith("heddle: ").hasLineCount(1);
            return err.strip().substring("heddle: ".length());
        }

        public JsonNode json() {
            return JsonMapper.shared().readTree(out);
        }

        /** The cells of each line. */
        public List<List<String>> rows() {
            return out.lines().map(line -> List.of(line.strip().split(" {2,}"))).toList();
        }
    }
}
