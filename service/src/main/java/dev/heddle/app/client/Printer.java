package dev.heddle.app.client;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * All that a client command prints. Whoever owns a node sets its description, and messages quote it, so every line is
 * made safe here and no command has to remember to.
 */
public final class Printer {
    private final Writer out;
    private final PrintWriter err;
    private final boolean json;
    private final Times times;

    Printer(Writer out, PrintWriter err, boolean json, Times times) {
        this.out = out;
        this.err = err;
        this.json = json;
        this.times = times;
    }

    public boolean wantsJson() {
        return json;
    }

    public Times times() {
        return times;
    }

    /** Prints an answer as the API's JSON if that was asked for, and otherwise lets {@code text} print it. */
    public <M extends Message> void answer(M answer, Consumer<M> text) {
        if (json) {
            json(answer);
        } else {
            text.accept(answer);
        }
    }

    /** An escape means the same in JSON as its character did, so making it safe changes no value. */
    public void json(Message message) {
        toJson(message, false).lines().forEach(this::line);
    }

    /** One object that holds several answers, each under its key. */
    public void json(Map<String, Message> answers) {
        StringJoiner object = new StringJoiner(",\n", "{\n", "\n}");
        answers.forEach((key, answer) -> object.add(
                ("\"" + key + "\": " + toJson(answer, false)).indent(2).stripTrailing()));
        object.toString().lines().forEach(this::line);
    }

    /** As REST gives it, with the fields that have their default value. */
    public static String toJson(Message message, boolean oneLine) {
        JsonFormat.Printer printer = JsonFormat.printer().alwaysPrintFieldsWithNoPresence();
        try {
            return (oneLine ? printer.omittingInsignificantWhitespace() : printer).print(message);
        } catch (InvalidProtocolBufferException unknownType) {
            throw new CommandFailure(ExitStatus.FAILED, "the answer has no JSON form: " + unknownType.getMessage());
        }
    }

    public void line(String text) {
        try {
            out.write(safe(text));
            out.write('\n');
        } catch (IOException failure) {
            throw unwritable(failure);
        }
    }

    /** An empty line, a title and indented lines; nothing if there are none. */
    public void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            line("");
            line(title + ":");
            lines.forEach(text -> line("  " + text));
        }
    }

    /** A remark on standard error, which stays out of what a script reads. */
    public void note(String text) {
        flush();
        complain(text);
    }

    void complain(String text) {
        err.println("heddle: " + safe(text));
        err.flush();
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException failure) {
            throw unwritable(failure);
        }
    }

    /** Spells out, as JSON would, each character that could move the cursor, start an escape sequence or reorder text. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            switch (Character.getType(character)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR,
                        Character.SURROGATE -> {
                    for (char unit : Character.toChars(character)) {
                        safe.append("\\u").append(HexFormat.of().toHexDigits(unit));
                    }
                }
                default -> safe.appendCodePoint(character);
            }
        }
        return safe.toString();
    }

    private static CommandFailure unwritable(IOException failure) {
        return isClosedPipe(failure)
                ? new CommandFailure(ExitStatus.CLOSED_PIPE, "")
                : CommandFailure.usage("cannot write to standard output: " + failure.getMessage());
    }

    /** Java tells EPIPE only by its message, which is in the user's language, so one is provoked to compare with. */
    private static boolean isClosedPipe(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException closed) {
            return String.valueOf(closed.getMessage()).equals(failure.getMessage());
        }
    }
}
