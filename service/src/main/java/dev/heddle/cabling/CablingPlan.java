package dev.heddle.cabling;

import dev.heddle.change.ChangeOptions;
import dev.heddle.change.Etags;
import dev.heddle.change.RefusedException;
import dev.heddle.change.RefusedException.Reason;
import dev.heddle.change.WriteTurn;
import dev.heddle.format.FormatException;
import dev.heddle.format.TopologyReader;
import dev.heddle.topology.Topology;
import org.jspecify.annotations.Nullable;

/** The owner of one subnet's expected topology. It asks the store each time, so both managers of a pair agree. */
public final class CablingPlan {
    private static final String SOURCE = "the expected topology";

    /** The plan at one moment. */
    public record Expected(Topology topology, String etag) {}

    private final CablingStore store;
    private final WriteTurn turn = new WriteTurn();
    private volatile @Nullable Expected parsed;

    public CablingPlan(CablingStore store) {
        this.store = store;
    }

    /** @throws RefusedException if there is none */
    public String text() {
        String text = store.load();
        if (text.isEmpty()) {
            throw new RefusedException(
                    Reason.NOT_FOUND, "there is no expected topology: upload one, or save the present one");
        }
        return text;
    }

    /** @throws RefusedException if there is none */
    public Expected expected() {
        String text = text();
        Expected last = parsed;
        if (last == null || !last.etag.equals(Etags.of(text))) {
            last = parse(text);
            parsed = last;
        }
        return last;
    }

    /** @throws FormatException if the text is no topology file */
    public Expected replace(String topologyFile, ChangeOptions options) {
        Expected next = parse(topologyFile);
        return turn.take(() -> {
            options.requireCurrent(() -> Etags.of(store.load()));
            if (!options.validateOnly()) {
                store.save(topologyFile);
                parsed = next;
            }
            return next;
        });
    }

    public Expected delete(ChangeOptions options) {
        return turn.take(() -> {
            Expected last = expected();
            options.requireCurrent(last::etag);
            if (!options.validateOnly()) {
                store.save("");
            }
            return last;
        });
    }

    private static Expected parse(String text) {
        return new Expected(TopologyReader.parse(SOURCE, text).topology(), Etags.of(text));
    }
}
