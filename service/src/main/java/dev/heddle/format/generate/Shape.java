package dev.heddle.format.generate;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A family of fabrics with its parameters. Sizes are known without building, and are doubles so as not to overflow. */
sealed interface Shape {
    double switches();

    double hosts();

    /** The most ports that one switch needs. */
    double radix();

    void draw(Blueprint blueprint, Random random);

    /** Leaves and spines, with full bisection bandwidth. */
    record TwoLevelTree(int half) implements Shape {
        @Override
        public double switches() {
            return 3.0 * half;
        }

        @Override
        public double hosts() {
            return 2.0 * half * half;
        }

        @Override
        public double radix() {
            return 2.0 * half;
        }

        @Override
        public void draw(Blueprint blueprint, Random random) {
            int leaves = 2 * half;
            IntStream.range(0, leaves).forEach(leaf -> blueprint.addSwitch("leaf" + leaf, half));
            IntStream.range(0, half).forEach(spine -> blueprint.addSwitch("spine" + spine, 0));
            IntStream.range(0, leaves * half).forEach(i -> blueprint.addTrunk(i / half, leaves + i % half));
        }
    }

    /** Pods of leaves and spines; the n-th spine of every pod is cabled to the n-th group of cores. */
    record ThreeLevelTree(int half, int pods) implements Shape {
        @Override
        public double switches() {
            return (2.0 * pods + half) * half;
        }

        @Override
        public double hosts() {
            return (double) pods * half * half;
        }

        @Override
        public double radix() {
            return Math.max(2.0 * half, pods);
        }

        @Override
        public void draw(Blueprint blueprint, Random random) {
            int tierSize = pods * half;
            IntStream.range(0, tierSize).forEach(i -> blueprint.addSwitch("leaf" + i / half + "-" + i % half, half));
            IntStream.range(0, tierSize).forEach(i -> blueprint.addSwitch("spine" + i / half + "-" + i % half, 0));
            IntStream.range(0, half * half).forEach(i -> blueprint.addSwitch("core" + i / half + "-" + i % half, 0));
            for (int leaf = 0; leaf < tierSize; leaf++) {
                for (int spine = 0; spine < half; spine++) {
                    blueprint.addTrunk(leaf, tierSize + leaf / half * half + spine);
                }
            }
            for (int spine = 0; spine < tierSize; spine++) {
                for (int core = 0; core < half; core++) {
                    blueprint.addTrunk(tierSize + spine, 2 * tierSize + spine % half * half + core);
                }
            }
        }
    }

    /** How the switches along one line of a lattice are joined. */
    enum Line {
        CHAIN,
        RING,
        CLIQUE
    }

    /** A mesh, torus or HyperX. */
    record Lattice(Line line, List<Integer> sizes, int hostsEach) implements Shape {
        @Override
        public double switches() {
            return sizes.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b);
        }

        @Override
        public double hosts() {
            return switches() * hostsEach;
        }

        @Override
        public double radix() {
            return hostsEach + sizes.stream().mapToDouble(this::degree).sum();
        }

        private int degree(int size) {
            return switch (line) {
                case CHAIN -> Math.min(2, size - 1);
                case RING -> 2;
                case CLIQUE -> size - 1;
            };
        }

        @Override
        public void draw(Blueprint blueprint, Random random) {
            int count = (int) switches();
            IntStream.range(0, count).forEach(sw -> blueprint.addSwitch(name(sw), hostsEach));
            int stride = count;
            for (int size : sizes) {
                stride /= size;
                for (int sw = 0; sw < count; sw++) {
                    int at = sw / stride % size;
                    int last = line == Line.CLIQUE ? size - 1 : Math.min(at + 1, line == Line.RING ? size : size - 1);
                    for (int to = at + 1; to <= last; to++) {
                        blueprint.addTrunk(sw, sw + (to % size - at) * stride);
                    }
                }
            }
        }

        private String name(int sw) {
            StringJoiner name = new StringJoiner("-", "sw", "");
            int stride = (int) switches();
            for (int size : sizes) {
                stride /= size;
                name.add(Integer.toString(sw / stride % size));
            }
            return name.toString();
        }
    }

    /** Fully joined groups, with one global link between every two groups. */
    record Dragonfly(int groupSize, int globalLinks, int hostsEach) implements Shape {
        @Override
        public double switches() {
            return ((double) groupSize * globalLinks + 1) * groupSize;
        }

        @Override
        public double hosts() {
            return switches() * hostsEach;
        }

        @Override
        public double radix() {
            return groupSize - 1.0 + globalLinks + hostsEach;
        }

        @Override
        public void draw(Blueprint blueprint, Random random) {
            int groups = groupSize * globalLinks + 1;
            for (int sw = 0; sw < groups * groupSize; sw++) {
                blueprint.addSwitch("sw" + sw / groupSize + "-" + sw % groupSize, hostsEach);
                for (int other = sw + 1; other % groupSize != 0; other++) {
                    blueprint.addTrunk(sw, other);
                }
            }
            for (int low = 0; low < groups; low++) {
                for (int high = low + 1; high < groups; high++) {
                    blueprint.addTrunk(
                            low * groupSize + (high - 1) / globalLinks, high * groupSize + low / globalLinks);
                }
            }
        }
    }

    /** Rings through all switches, each in a random order, which makes a regular graph that is always connected. */
    record RandomRings(int count, int rings, int hostsEach) implements Shape {
        @Override
        public double switches() {
            return count;
        }

        @Override
        public double hosts() {
            return switches() * hostsEach;
        }

        @Override
        public double radix() {
            return 2.0 * rings + hostsEach;
        }

        @Override
        public void draw(Blueprint blueprint, Random random) {
            IntStream.range(0, count).forEach(sw -> blueprint.addSwitch("sw" + sw, hostsEach));
            for (int ring = 0; ring < rings; ring++) {
                List<Integer> order = Blueprint.numbers(count, true, random);
                IntStream.range(0, count).forEach(i -> blueprint.addTrunk(order.get(i), order.get((i + 1) % count)));
            }
        }
    }
}
