package dev.heddle.model.fabric;

/** What a switch has said of whether it forwards by its LFT alone. */
public enum Adaptivity {
    UNASKED,
    STATIC,
    /** It refuses the question, and counts as static. */
    REFUSED,
    /** It is of another make, or of a model that ignores the question. It counts as static, and is not asked again. */
    NOT_OFFERED,
    /** It has not answered, although it could be expected to. */
    UNANSWERED,
    /** It has not answered twice in a row, so a link that failed meanwhile is not the likely cause. */
    STILL_UNANSWERED,
    /** It routes adaptively, or by private LFTs. */
    ADAPTIVE,
    /** It does so even after this manager has written its whole LFT. */
    STILL_ADAPTIVE;

    public boolean isAdaptive() {
        return this == ADAPTIVE || this == STILL_ADAPTIVE;
    }

    public boolean isUnanswered() {
        return this == UNANSWERED || this == STILL_UNANSWERED;
    }

    public boolean mayBeAdaptive() {
        return isAdaptive() || isUnanswered();
    }

    public Adaptivity afterSilence() {
        if (isAdaptive()) {
            return this;
        }
        return isUnanswered() ? STILL_UNANSWERED : UNANSWERED;
    }
}
