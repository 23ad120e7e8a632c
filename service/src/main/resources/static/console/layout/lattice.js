// Tori, meshes and HyperX: a grid, whose dimensions are found from the cabling alone.
// Opposite sides of a square of trunks run the same way, and its adjacent sides run in different dimensions.
import { trunkBetween } from "../map/graph.js";
import { commonNeighbours, pieces } from "./walks.js";

/** @import { Graph, Trunk } from "../map/graph.js" */
/** @import { Layout } from "./layout.js" */
/** @typedef {{size: number, coordinates: number[]}} Axis */
/** @typedef {Map<Trunk, {opposite: Trunk[], adjacent: Trunk[]}>} Squares */

/** Finding squares costs the cube of a switch's degree. */
const MAX_STEPS = 5e7;
const MAX_SITES_PER_SWITCH = 1.3;

/** @param {Graph} graph @returns {Layout | undefined} nothing if the fabric is no lattice */
export function lattice(graph) {
  if (graph.switches.reduce((steps, each) => steps + each.neighbours.size ** 3, 0) > MAX_STEPS) {
    return undefined;
  }
  const axes = dimensions(findSquares(graph))
    .map((trunks) => axis(graph, trunks))
    .sort((a, b) => b.size - a.size);
  const sites = axes.reduce((product, { size }) => product * size, 1);
  const taken = new Set(graph.switches.map(({ index }) => axes.map((each) => each.coordinates[index]).join()));
  if (axes.length < 2 || sites > MAX_SITES_PER_SWITCH * graph.switches.length || taken.size < graph.switches.length) {
    return undefined;
  }
  const [across, down] = strides(axes);
  const [xs, ys] = [across, down].map((stride) =>
    graph.switches.map(({ index }) => axes.reduce((sum, each, d) => sum + each.coordinates[index] * stride[d], 0)),
  );
  const [width, height] = [Math.max(...xs), Math.max(...ys)];
  const room = Math.min(...across.filter(Boolean)) / width;
  return {
    kind: "grid",
    places: xs.map((x, i) => ({ x: x / width, y: ys[i] / height, room })),
    arcs: (a, b) => axes.some(({ coordinates }) => Math.abs(coordinates[a] - coordinates[b]) > 1),
  };
}

/** How far a step in each dimension goes across and down. A third runs aslant; more nest as blocks. @param {Axis[]} axes */
function strides(axes) {
  if (axes.length === 3) {
    const slant = 0.7 / axes[2].size;
    return [
      [1, 0, slant],
      [0, 1, slant],
    ];
  }
  return [0, 1].map((direction) =>
    axes.map((_, d) =>
      d % 2 === direction
        ? axes.slice(0, d).reduce((stride, { size }, e) => (e % 2 === direction ? stride * (size + 0.5) : stride), 1)
        : 0,
    ),
  );
}

/** For each trunk, the other sides of the squares without a diagonal that it lies in. @param {Graph} graph @returns {Squares} */
function findSquares(graph) {
  return new Map(
    graph.trunks.map((trunk) => {
      const { a, b } = trunk;
      const sides = [...a.neighbours]
        .filter((c) => c !== b && !b.neighbours.has(c))
        .flatMap((c) =>
          commonNeighbours(c, b)
            .filter((d) => d !== a && !a.neighbours.has(d))
            .map((d) => [trunkBetween(c, d), trunkBetween(a, c)]),
        );
      return [
        trunk,
        { opposite: sides.flatMap(([side]) => side ?? []), adjacent: sides.flatMap(([, side]) => side ?? []) },
      ];
    }),
  );
}

/** Sorts the bundles of parallel trunks into dimensions, within which none crosses another. @param {Squares} squares */
function dimensions(squares) {
  /** @type {Set<Trunk>[]} */
  const found = [];
  for (const bundle of bundles(squares).sort((a, b) => b.length - a.length)) {
    const crossing = bundle.flatMap((trunk) => squares.get(trunk)?.adjacent ?? []);
    const home = found.find((dimension) => !crossing.some((trunk) => dimension.has(trunk)));
    if (home) {
      for (const trunk of bundle) {
        home.add(trunk);
      }
    } else {
      found.push(new Set(bundle));
    }
  }
  return found;
}

/** @param {Squares} squares */
function bundles(squares) {
  const left = new Set([...squares].filter(([, sides]) => sides.opposite.length).map(([trunk]) => trunk));
  const all = [];
  for (const start of left) {
    left.delete(start);
    const bundle = [start];
    for (const trunk of bundle) {
      bundle.push(...(squares.get(trunk)?.opposite ?? []).filter((next) => left.delete(next)));
    }
    all.push(bundle);
  }
  return all;
}

/** Without one dimension's trunks a lattice falls into layers, which those trunks put in order. @param {Graph} graph @param {Set<Trunk>} trunks @returns {Axis} */
function axis(graph, trunks) {
  const layer = pieces(graph, (trunk) => !trunks.has(trunk));
  const size = Math.max(...layer) + 1;
  const beside = Array.from({ length: size }, () => /** @type {Set<number>} */ (new Set()));
  for (const { a, b } of trunks) {
    beside[layer[a.index]].add(layer[b.index]);
    beside[layer[b.index]].add(layer[a.index]);
  }
  // A mesh starts at an end, which has fewer neighbours.
  const left = new Set([...beside.keys()].sort((a, b) => beside[a].size - beside[b].size));
  /** @type {number[]} */
  const position = [];
  for (let at = [...left][0]; left.size; at = [...left].find((next) => beside[at].has(next)) ?? [...left][0]) {
    position[at] = size - left.size;
    left.delete(at);
  }
  return { size, coordinates: layer.map((each) => position[each]) };
}
