package dev.heddle.util.collect;

import java.util.AbstractCollection;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sorted map. A change takes logarithmic time and shares the rest with the original, so a writer can
 * publish a whole new view after every change. It is an AVL tree.
 */
public final class SortedTree<K extends Comparable<? super K>, V> {
    private final @Nullable Branch<K, V> root;

    private record Branch<K, V>(
            K key,
            V value,
            @Nullable Branch<K, V> left,
            @Nullable Branch<K, V> right,
            int height,
            int size) {
        Branch(K key, V value, @Nullable Branch<K, V> left, @Nullable Branch<K, V> right) {
            this(
                    key,
                    value,
                    left,
                    right,
                    1 + Math.max(heightOf(left), heightOf(right)),
                    1 + sizeOf(left) + sizeOf(right));
        }

        Branch<K, V> over(@Nullable Branch<K, V> newLeft, @Nullable Branch<K, V> newRight) {
            return new Branch<>(key, value, newLeft, newRight);
        }
    }

    private SortedTree(@Nullable Branch<K, V> root) {
        this.root = root;
    }

    public static <K extends Comparable<? super K>, V> SortedTree<K, V> empty() {
        return new SortedTree<>(null);
    }

    public int size() {
        return sizeOf(root);
    }

    public boolean isEmpty() {
        return root == null;
    }

    public Optional<V> get(K key) {
        Branch<K, V> branch = root;
        while (branch != null) {
            int order = key.compareTo(branch.key());
            if (order == 0) {
                return Optional.of(branch.value());
            }
            branch = order < 0 ? branch.left() : branch.right();
        }
        return Optional.empty();
    }

    public SortedTree<K, V> with(K key, V value) {
        return new SortedTree<>(insert(root, key, value));
    }

    public SortedTree<K, V> without(K key) {
        return new SortedTree<>(remove(root, key));
    }

    /** In the order of their keys. */
    public Collection<V> values() {
        return new AbstractCollection<>() {
            @Override
            public Iterator<V> iterator() {
                return new Walk<>(root, null);
            }

            @Override
            public int size() {
                return sizeOf(root);
            }
        };
    }

    /** The values whose keys are {@code first} or later, in order. */
    public Stream<V> from(K first) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(new Walk<>(root, first), Spliterator.ORDERED), false);
    }

    int height() {
        return heightOf(root);
    }

    private Branch<K, V> insert(@Nullable Branch<K, V> branch, K key, V value) {
        if (branch == null) {
            return new Branch<>(key, value, null, null);
        }
        int order = key.compareTo(branch.key());
        if (order == 0) {
            return new Branch<>(key, value, branch.left(), branch.right());
        }
        return order < 0
                ? balance(branch, insert(branch.left(), key, value), branch.right())
                : balance(branch, branch.left(), insert(branch.right(), key, value));
    }

    private @Nullable Branch<K, V> remove(@Nullable Branch<K, V> branch, K key) {
        if (branch == null) {
            return null;
        }
        int order = key.compareTo(branch.key());
        if (order != 0) {
            return order < 0
                    ? balance(branch, remove(branch.left(), key), branch.right())
                    : balance(branch, branch.left(), remove(branch.right(), key));
        }
        Branch<K, V> next = branch.right();
        if (next == null) {
            return branch.left();
        }
        while (next.left() != null) {
            next = next.left();
        }
        return balance(next, branch.left(), remove(branch.right(), next.key()));
    }

    /** Puts {@code top}'s entry over two subtrees whose heights differ by two at most. */
    private Branch<K, V> balance(Branch<K, V> top, @Nullable Branch<K, V> left, @Nullable Branch<K, V> right) {
        if (left != null && left.height() > heightOf(right) + 1) {
            Branch<K, V> inner = left.right();
            return inner != null && inner.height() > heightOf(left.left())
                    ? inner.over(left.over(left.left(), inner.left()), top.over(inner.right(), right))
                    : left.over(left.left(), top.over(inner, right));
        }
        if (right != null && right.height() > heightOf(left) + 1) {
            Branch<K, V> inner = right.left();
            return inner != null && inner.height() > heightOf(right.right())
                    ? inner.over(top.over(left, inner.left()), right.over(inner.right(), right.right()))
                    : right.over(top.over(left, inner), right.right());
        }
        return top.over(left, right);
    }

    private static int heightOf(@Nullable Branch<?, ?> branch) {
        return branch == null ? 0 : branch.height();
    }

    private static int sizeOf(@Nullable Branch<?, ?> branch) {
        return branch == null ? 0 : branch.size();
    }

    private static final class Walk<K extends Comparable<? super K>, V> implements Iterator<V> {
        private final Deque<Branch<K, V>> ahead = new ArrayDeque<>();

        Walk(@Nullable Branch<K, V> root, @Nullable K first) {
            descend(root, first);
        }

        private void descend(@Nullable Branch<K, V> top, @Nullable K first) {
            Branch<K, V> branch = top;
            while (branch != null) {
                if (first == null || first.compareTo(branch.key()) <= 0) {
                    ahead.push(branch);
                    branch = branch.left();
                } else {
                    branch = branch.right();
                }
            }
        }

        @Override
        public boolean hasNext() {
            return !ahead.isEmpty();
        }

        @Override
        public V next() {
            Branch<K, V> branch = ahead.pop();
            descend(branch.right(), null);
            return branch.value();
        }
    }
}
