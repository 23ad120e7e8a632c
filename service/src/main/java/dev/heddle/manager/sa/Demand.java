package dev.heddle.manager.sa;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.sa.Selector;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What a request asks of an MTU, a rate or a packet lifetime. The value means nothing with {@link Selector#BEST}. */
record Demand<T extends Comparable<T>>(Selector selector, T value) {
    private static final List<Mtu> MTUS = List.of(Mtu.values());
    private static final List<Rate> RATES = List.of(Rate.values());
    private static final List<Integer> LIVES = IntStream.range(0, 64).boxed().toList();

    static <A extends Attribute<A>> Demand<Mtu> mtu(Template<A> template, Field<A> selector, Field<A> value) {
        return of(template, selector, value, Mtu::ofCode, Mtu.BYTES_4096);
    }

    static <A extends Attribute<A>> Demand<Rate> rate(Template<A> template, Field<A> selector, Field<A> value) {
        return of(template, selector, value, Rate::ofCode, Rate.GBPS_1600);
    }

    static <A extends Attribute<A>> Demand<Integer> life(Template<A> template, Field<A> selector, Field<A> value) {
        return of(template, selector, value, Optional::of, 0);
    }

    /** A selector counts only together with its value. */
    private static <A extends Attribute<A>, T extends Comparable<T>> Demand<T> of(
            Template<A> template, Field<A> selectorField, Field<A> valueField, IntFunction<Optional<T>> decode, T any) {
        Selector selector = template.has(selectorField) && template.has(valueField)
                ? Selector.ofCode(template.get(selectorField))
                : Selector.BEST;
        if (selector == Selector.BEST) {
            return new Demand<>(selector, any);
        }
        int code = template.get(valueField);
        return new Demand<>(
                selector,
                decode.apply(code).orElseThrow(() -> SaException.invalid(code + " is not the code of an MTU or rate")));
    }

    boolean accepts(T offer) {
        return selector.accepts(offer.compareTo(value));
    }

    /** The largest MTU that meets the demand, given the most that can be had. */
    static Optional<Mtu> bestMtu(Demand<Mtu> demand, Mtu most) {
        return demand.best(MTUS, most, any -> true);
    }

    static Optional<Rate> bestRate(Demand<Rate> demand, Rate most, Predicate<Rate> usable) {
        return demand.best(RATES, most, usable);
    }

    static Optional<Integer> bestLife(Demand<Integer> demand, int most) {
        return demand.best(LIVES, most, any -> true);
    }

    private Optional<T> best(List<T> ascending, T most, Predicate<T> usable) {
        if (accepts(most) && usable.test(most)) {
            return Optional.of(most);
        }
        for (int i = ascending.indexOf(most) - 1; i >= 0; i--) {
            if (accepts(ascending.get(i)) && usable.test(ascending.get(i))) {
                return Optional.of(ascending.get(i));
            }
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        String amount = value instanceof Mtu mtu ? mtu.bytes() + " bytes" : value.toString();
        return switch (selector) {
            case GREATER_THAN -> "more than " + amount;
            case LESS_THAN -> "less than " + amount;
            case EXACTLY -> amount;
            case BEST -> "any";
        };
    }
}
