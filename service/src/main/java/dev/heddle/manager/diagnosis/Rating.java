package dev.heddle.manager.diagnosis;

import com.google.common.collect.Comparators;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.manager.diagnosis.Diagnosis.Severity;
import dev.heddle.manager.diagnosis.Fault.Kind;
import dev.heddle.manager.diagnosis.Paths.Contact;
import java.util.Comparator;
import java.util.Optional;

/**
 * How much a fault matters to those who are asked about.
 *
 * @param isLikely as for a {@link Contact}
 * @param isBygone whether it is over, while the time asked about is not
 */
record Rating(Fault fault, Severity severity, Exposure exposure, boolean isLikely, boolean isBygone) {
    /** Within a severity, what lasts comes first, and a defect before the congestion that it may have caused. */
    static final Comparator<Rating> WORST_FIRST = Comparator.comparing(Rating::severity, Comparator.reverseOrder())
            .thenComparing(Rating::isBygone)
            .thenComparing(rating -> rating.fault().kind().isLoad())
            .thenComparing(rating -> rating.exposure() == Exposure.POSSIBLE)
            .thenComparing(rating -> rating.fault().isOver())
            .thenComparing(rating -> harm(rating.fault()), Comparator.reverseOrder())
            .thenComparing(rating -> rating.fault().kind())
            .thenComparing(rating -> rating.fault().amount(), Comparator.reverseOrder())
            .thenComparing(rating -> rating.fault().subject());

    private static final int MANY_ERRORS = 100;
    private static final int CRIPPLING_ERRORS = 100_000;

    private static final Comparator<Contact> CLOSEST_FIRST =
            Comparator.comparing((Contact contact) -> !contact.isLikely()).thenComparing(Contact::exposure);

    /** Empty if it cannot touch them. */
    static Optional<Rating> of(Fault fault, Paths paths, Question question) {
        Optional<Contact> closest = fault.kind() == Kind.NO_ROUTE
                ? Optional.of(new Contact(Exposure.ROUTED, true))
                : fault.cutOff().stream().anyMatch(node -> paths.hasNode(node.guid()))
                                || (fault.links().isEmpty() && question.isAboutAll())
                        ? Optional.of(new Contact(Exposure.ATTACHED, true))
                        : fault.links().stream()
                                .flatMap(link -> paths.contact(link, fault.jobsAtStart()).stream())
                                .min(CLOSEST_FIRST);
        // Traffic on a link that they do not cross is none of their business.
        return closest.filter(contact -> !(fault.kind().isLoad() && contact.exposure() == Exposure.POSSIBLE))
                .map(contact -> new Rating(
                        fault,
                        judge(fault, contact, question),
                        contact.exposure(),
                        contact.isLikely(),
                        fault.isOver() && !question.isPast()));
    }

    /**
     * Puts faults of different kinds on one scale, that of the share of a link's rate that is lost. It is a rule of
     * thumb, by which a link at a quarter of its rate comes before the many that have counted a few dozen errors.
     */
    private static double harm(Fault fault) {
        return switch (fault.kind()) {
            case MISSING_SWITCH, MISSING_HOST, NO_ROUTE -> 2;
            case FLAPPING -> 1;
            case ERRORS -> Math.min(1, Math.log1p(fault.amount()) / Math.log1p(CRIPPLING_ERRORS));
            case SLOW -> fault.amount();
            case MISSING_LINK, HELD -> 0.5;
            case CONGESTED, SHARED, DRAINED -> 0;
        };
    }

    private static Severity judge(Fault fault, Contact contact, Question question) {
        Severity severity = question.isAboutAll() ? toFabric(fault, contact) : toHosts(fault, contact);
        if (fault.isNegligible()) {
            return Severity.INFO;
        }
        if (fault.isOver() && !question.isPast()) {
            return contact.exposure() == Exposure.POSSIBLE && !question.isAboutAll()
                    ? Severity.INFO
                    : Comparators.min(severity, Severity.WARNING);
        }
        boolean isMild = fault.kind() == Kind.ERRORS && fault.amount() < MANY_ERRORS;
        return isMild ? Comparators.min(severity, Severity.WARNING) : severity;
    }

    /** A busy fabric is not a sick one, and nor is one whose faults have been announced. */
    private static Severity toFabric(Fault fault, Contact contact) {
        if (fault.handling().isKnown() || fault.kind().isLoad()) {
            return Severity.INFO;
        }
        boolean isFelt = contact.exposure() != Exposure.POSSIBLE && fault.kind() != Kind.MISSING_HOST;
        return isFelt || fault.kind() == Kind.MISSING_SWITCH ? Severity.ERROR : Severity.WARNING;
    }

    /** That a fault is known does not make it harmless to those who cross it. */
    private static Severity toHosts(Fault fault, Contact contact) {
        if (fault.kind() == Kind.DRAINED) {
            boolean cutsOff = !fault.cutOff().isEmpty() && contact.exposure() == Exposure.ATTACHED;
            return cutsOff ? Severity.ERROR : contact.isLikely() ? Severity.WARNING : Severity.INFO;
        }
        if (contact.exposure() == Exposure.POSSIBLE) {
            return contact.isLikely() && !fault.handling().isKnown() ? Severity.WARNING : Severity.INFO;
        }
        if (fault.kind().isLoad()) {
            return contact.isLikely() ? Severity.WARNING : Severity.INFO;
        }
        boolean isDealtWith = contact.exposure() == Exposure.FORMERLY_ROUTED
                && fault.handling().drained();
        return contact.isLikely() && !isDealtWith ? Severity.ERROR : Severity.WARNING;
    }
}
