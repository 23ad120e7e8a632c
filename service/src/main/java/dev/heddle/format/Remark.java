package dev.heddle.format;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What follows {@code #} on a line of a topology, such as {@code lid 4 lmc 0 "leaf" lid 2 4xEDR # new cable}. A
 * description can hold anything, quotes too, so its end is known by what comes after it.
 *
 * @param after up to a further {@code #}; without a description, the same as {@code before}
 */
record Remark(String before, Optional<String> description, String after) {
    private static final Pattern OPENING =
            Pattern.compile("\\s*+(lid\\s*+\\d++\\s*+lmc\\s*+\\d++\\s*+)?\"", Pattern.CASE_INSENSITIVE);
    private static final Pattern BEFORE_DETAILS =
            Pattern.compile("\"\\s*+(?:lid\\s*+\\d|(?:base|enhanced)\\s*+port)", Pattern.CASE_INSENSITIVE);
    private static final Pattern BEFORE_COMMENT = Pattern.compile("\"\\s++#");

    /** @param hasDetails false where ibnetdiscover prints nothing after the description */
    static Remark parse(Place place, String text, boolean hasDetails) {
        Matcher opening = OPENING.matcher(text);
        if (!opening.lookingAt()) {
            return new Remark(uncommented(text), Optional.empty(), uncommented(text));
        }
        String rest = text.substring(opening.end());
        int close = closingQuote(rest, hasDetails);
        if (close < 0) {
            throw place.error("the description has no closing quote; is the line wrapped, or the file cut short?");
        }
        return new Remark(
                text.substring(0, opening.end() - 1),
                Optional.of(rest.substring(0, close)),
                uncommented(rest.substring(close + 1)));
    }

    /** The last details count, so that a description cannot bring its own. */
    private static int closingQuote(String text, boolean hasDetails) {
        int close = -1;
        for (Matcher details = BEFORE_DETAILS.matcher(text); hasDetails && details.find(); ) {
            close = details.start();
        }
        if (close >= 0) {
            return close;
        }
        Matcher comment = BEFORE_COMMENT.matcher(text);
        return comment.find() ? comment.start() : text.lastIndexOf('"');
    }

    private static String uncommented(String text) {
        int comment = text.indexOf('#');
        return comment < 0 ? text : text.substring(0, comment);
    }
}
