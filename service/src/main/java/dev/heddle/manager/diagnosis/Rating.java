package dev.heddle.manager.diagnosis;

import com.google.common.collect.Comparators;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.manager.diagnosis.Diagnosis.Severity;
import dev.heddle.manager.diagnosis.Fault.Kind;
import dev.heddle.manager.diagnosis.Paths.Contact;
import java.util.Comparator;
import java.util.Optional;

/** How much a fault matters to those who are asked about. */
record Rating(Fault fault, Severity severity, Exposure exposure) {
    /** Within a severity, a defect comes before the congestion that it may have caused. */
    static final Comparator<Rating> WORST_FIRST = Comparator.comparing(Rating::severity, Comparator.reverseOrder())
            .thenComparing(rating -> rating.fault().kind().isLoad())
            .thenComparing(rating -> rating.exposure() == Exposure.POSSIBLE)
            .thenComparing(rating -> rating.fault().isOver())
            .thenComparing(rating -> rating.fault().kind())
            .thenComparing(rating -> rating.fault().amount(), Comparator.reverseOrder())
            .thenComparing(rating -> rating.fault().subject());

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
                .map(contact -> new Rating(fault, judge(fault, contact, question), contact.exposure()));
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
        return severity;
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
        return contact.isLikely() ? Severity.ERROR : Severity.WARNING;
    }
}
