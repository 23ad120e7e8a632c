package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class TextTableTest {
    @Test
    void columnsAlignByWhatATerminalShows() {
        StringWriter out = new StringWriter();

        new TextTable("NAME", "LID")
                .row("計算", 1)
                .row("e\u0301", "")
                .row("a\tb", 3)
                .print(new Printer(out, new PrintWriter(Writer.nullWriter()), false, new Times(Clock.systemUTC())));

        assertThat(out.toString().lines())
                .containsExactly("NAME      LID", "計算      1", "e\u0301         -", "a\\u0009b  3");
    }
}
