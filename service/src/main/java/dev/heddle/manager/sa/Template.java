package dev.heddle.manager.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Span;
import dev.heddle.ib.sa.Components;
import java.util.List;

/** The record in a request, of which only the components that the mask names mean anything. */
record Template<A extends Attribute<A>>(A values, long mask, Components<A> components) {
    boolean has(Span<A> field) {
        return components.has(mask, field);
    }

    boolean hasAll(List<? extends Span<A>> fields) {
        long needed = components.mask(fields);
        return (mask & needed) == needed;
    }

    int get(Field<A> field) {
        return values.get(field);
    }

    int getOr(Field<A> field, int otherwise) {
        return has(field) ? get(field) : otherwise;
    }

    /** Whether the field is left open or has this value. */
    boolean allows(Field<A> field, int value) {
        return getOr(field, value) == value;
    }

    Template<A> without(Span<A> field) {
        return new Template<>(values, mask & ~components.mask(field), components);
    }

    Template<A> without(List<? extends Span<A>> fields) {
        return new Template<>(values, mask & ~components.mask(fields), components);
    }

    boolean matches(A candidate) {
        return components.match(mask, values, candidate);
    }
}
