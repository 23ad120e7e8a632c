package dev.heddle.web.security;

/** A setting that must never show in a log, an error or an ordinary answer. */
public record Secret(String text) {
    @Override
    public String toString() {
        return "(secret)";
    }
}
