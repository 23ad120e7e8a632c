package dev.heddle.app.client;

/** How a client command ends. Scripts rely on the numbers, which docs/command-line.md lists. */
public enum ExitStatus {
    OK(0),
    /** The manager answered, and the answer shows something wrong. */
    TROUBLE(1),
    /** The command line, or a file that it names, cannot be used. */
    USAGE(2),
    /** No manager answered in time. A change that was under way may still be made. */
    UNREACHABLE(3),
    /** The manager said no, and changed nothing. */
    REFUSED(4),
    /** The manager could not do it now. */
    FAILED(5),
    /** What a shell reports of a program that SIGPIPE ended. */
    CLOSED_PIPE(141);

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    public static ExitStatus troubleIf(boolean wrong) {
        return wrong ? TROUBLE : OK;
    }
}
