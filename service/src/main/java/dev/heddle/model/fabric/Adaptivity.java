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
    /** It routes adaptively, or by private LFTs. */
    ADAPTIVE,
    /** It does so even after this manager has written its whole LFT. */
    STILL_ADAPTIVE;

    public boolean isAdaptive() {
        return this == ADAPTIVE || this == STILL_ADAPTIVE;
    }

    public boolean mayBeAdaptive() {
        return isAdaptive() || this == UNANSWERED;
    }
}
