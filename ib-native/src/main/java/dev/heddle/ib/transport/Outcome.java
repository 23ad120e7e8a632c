package dev.heddle.ib.transport;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import java.util.Optional;

/** How a request ended. */
public sealed interface Outcome {
    /** A response with the request's attribute and modifier arrived. Its status may still be a refusal. */
    record Answered(Mad response) implements Outcome {
        public MadStatus status() {
            return response.status();
        }

        @Override
        public String toString() {
            return "status " + status();
        }
    }

    /** No attempt was answered. A Set may have been applied all the same. */
    record TimedOut() implements Outcome {
        @Override
        public String toString() {
            return "no answer";
        }
    }

    /** The last attempt did not leave this host. */
    record SendFailed(String reason) implements Outcome {
        @Override
        public String toString() {
            return "not sent: " + reason;
        }
    }

    /** Whether the request was answered with status 0. */
    default boolean isOk() {
        return this instanceof Answered answered && answered.status().isOk();
    }

    /** The attribute of a successful answer. */
    default <A extends Attribute<A>> Optional<A> attribute(AttributeType<A> type) {
        return this instanceof Answered answered && isOk()
                ? Optional.of(answered.response().attribute(type))
                : Optional.empty();
    }
}
