package dev.heddle.ib.transport;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;

/** Work for {@link Transport#exchange} that its own callbacks add to, as in discovery. First in, first out. */
public final class WorkQueue<T> implements Iterator<T> {
    private final Queue<T> items = new ArrayDeque<>();

    public void add(T item) {
        items.add(item);
    }

    @Override
    public boolean hasNext() {
        return !items.isEmpty();
    }

    @Override
    public T next() {
        return items.remove();
    }
}
