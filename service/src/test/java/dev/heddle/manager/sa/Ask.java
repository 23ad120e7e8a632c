package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Span;
import dev.heddle.ib.sa.Components;
import dev.heddle.ib.sa.Sa;
import java.nio.charset.StandardCharsets;

/** A query in the making, whose mask names every field that has been given a value. */
record Ask<A extends Attribute<A>>(A values, Components<A> components, long mask, long key) {
    static <A extends Attribute<A>> Ask<A> of(AttributeType<A> type, Components<A> components) {
        return new Ask<>(type.zero(), components, 0, 0);
    }

    Ask<A> with(Field<A> field, int value) {
        return with(field, values.with(field, value));
    }

    Ask<A> with(LongField<A> field, long value) {
        return with(field, values.with(field, value));
    }

    Ask<A> with(GidField<A> field, Gid value) {
        return with(field, values.with(field, value));
    }

    Ask<A> with(Span.Bytes<A> field, String text) {
        return with(
                field,
                values.edit().set(field, text.getBytes(StandardCharsets.UTF_8)).build());
    }

    private Ask<A> with(Span<A> field, A changed) {
        return new Ask<>(changed, components, mask | components.mask(field), key);
    }

    Ask<A> trusted() {
        return new Ask<>(values, components, mask, Desk.SA_KEY);
    }

    Mad by(Method method) {
        return Sa.request(method, values, mask).with(Sa.SM_KEY, key);
    }
}
