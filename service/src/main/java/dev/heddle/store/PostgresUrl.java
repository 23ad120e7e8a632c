package dev.heddle.store;

import com.google.common.base.Preconditions;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;
import org.slf4j.LoggerFactory;

/** Turns {@code database-url} into a data source. The URL may carry a password, so no message repeats a value of it. */
final class PostgresUrl {
    private static final int ANSWER_WAIT_SECONDS = 5;

    /** A manager that is frozen inside a transaction must not keep its successor from the rows that it has locked. */
    private static final int IDLE_TRANSACTION_MILLIS = 5000;

    /** The driver logs a URL that it cannot read, password and all. The JDK forgets a logger that nobody holds. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql.Driver");

    private static final Pattern MISPLACED_PASSWORD = Pattern.compile("^[^?]*[@=]|[;,\\s]password=|\\?.*\\?password=");

    /** A setting of the server in {@code options}: {@code -c name=value} or {@code --name=value}. */
    private static final Pattern SERVER_SETTING = Pattern.compile("(?:^|\\s)(?:-c\\s*|--)([\\w.-]+)=(\\S*)");

    private static final Pattern OFF = Pattern.compile("(?i)[+-]?(0x)?[0.]+\\\\?(us|ms|s|min|h|d)?|off|false|no");

    /** What would be lost if these were turned off. */
    private static final Map<String, String> NEEDED = Map.of(
            "lock_timeout", "one locked row would hold up every change",
            "idle_in_transaction_session_timeout",
                    "a frozen master would keep its successor from the rows that it has locked",
            "synchronous_commit",
                    "a crash of the database could undo a change that was acknowledged, and give a revoked key back");

    private PostgresUrl() {}

    /**
     * Heddle's time limits hold where the URL states none.
     *
     * @throws IllegalArgumentException if the URL is malformed, or has an option that would break a guarantee
     */
    static PGSimpleDataSource source(String url) {
        DRIVER_LOG.setLevel(Level.OFF);
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(url);
            // The driver takes a password in libpq's place, or after a wrong separator, for part of a name that
            // messages repeat.
            Preconditions.checkArgument(!MISPLACED_PASSWORD.matcher(url).find());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the database URL must look like jdbc:postgresql://HOST/DATABASE?user=NAME&password=SECRET");
        }
        Properties stated = Objects.requireNonNull(Driver.parseURL(url, null));
        warnOfMisspellings(stated);
        source.setConnectTimeout(seconds(stated, PGProperty.CONNECT_TIMEOUT, Database.CONNECT_WAIT_SECONDS));
        source.setSocketTimeout(seconds(stated, PGProperty.SOCKET_TIMEOUT, ANSWER_WAIT_SECONDS));
        if (source.getSocketTimeout() == 0) {
            throw refusal("socketTimeout", "a connection that has gone silent would hold up every change for good");
        }
        String options = stated.getProperty(PGProperty.OPTIONS.getName(), "");
        requireGuarantees(options);
        // Of two values for one setting, the server takes the later.
        source.setOptions(("-c lock_timeout=" + Database.LOCK_WAIT_MILLIS + " -c idle_in_transaction_session_timeout="
                        + IDLE_TRANSACTION_MILLIS + " " + options)
                .strip());
        return source;
    }

    private static int seconds(Properties stated, PGProperty option, int usual) {
        String text = stated.getProperty(option.getName(), Integer.toString(usual));
        Preconditions.checkArgument(
                text.matches("\\d{1,6}"), "%s in the database URL must be a number of seconds", option.getName());
        return Integer.parseInt(text);
    }

    private static void requireGuarantees(String options) {
        Map<String, String> settings = new HashMap<>();
        SERVER_SETTING
                .matcher(options)
                .results()
                .forEach(setting ->
                        settings.put(setting.group(1).toLowerCase(Locale.ROOT).replace('-', '_'), setting.group(2)));
        NEEDED.forEach((name, loss) -> {
            if (OFF.matcher(settings.getOrDefault(name, "")).matches()) {
                throw refusal(name, loss);
            }
        });
    }

    private static IllegalArgumentException refusal(String option, String loss) {
        return new IllegalArgumentException("the database URL cannot turn " + option + " off: " + loss);
    }

    /** The driver passes over a name that it does not know, such as libpq's {@code connect_timeout}. */
    private static void warnOfMisspellings(Properties stated) {
        for (String name : stated.stringPropertyNames()) {
            for (PGProperty known : PGProperty.values()) {
                if (PGProperty.forName(name) == null && known.getName().equalsIgnoreCase(name.replace("_", ""))) {
                    LoggerFactory.getLogger(PostgresUrl.class)
                            .warn("The database URL's {} has no effect: the driver calls it {}", name, known.getName());
                }
            }
        }
    }
}
