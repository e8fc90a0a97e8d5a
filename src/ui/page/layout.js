// Places the vertices of a graph. One unit is the usual length of an edge.

const ROUNDS = 300;

/** @param {Graph} graph @returns {Point[]} */
export function place(graph) {
  if (graph.form === "binary-tree") return binaryTree(graph);
  return graph.form === "tree" ? tree(graph) : anyGraph(graph);
}

/** @param {Graph} graph */
function neighbours({ vertices, edges }) {
  const lists = vertices.map(() => /** @type {number[]} */ ([]));
  for (const { from, to } of edges) {
    lists[from].push(to);
    lists[to].push(from);
  }
  return lists;
}

/** The first vertex is the root, and each other one stands above the middle of its children. @param {Graph} graph */
function tree(graph) {
  const around = neighbours(graph);
  const places = graph.vertices.map(() => /** @type {Point} */ ([0, 0]));
  let leaves = 0;
  /** @param {number} vertex @param {number} parent @param {number} depth @returns {number} */
  const visit = (vertex, parent, depth) => {
    const below = around[vertex].filter((other) => other !== parent).map((child) => visit(child, vertex, depth + 1));
    const x = below.length > 0 ? (below[0] + below[below.length - 1]) / 2 : 0.85 * leaves++;
    places[vertex] = [x, depth];
    return x;
  };
  visit(0, -1, 0);
  return places;
}

/** The vertices stand from left to right in their order, so a lone child shows its side. @param {Graph} graph */
function binaryTree({ vertices, edges }) {
  const places = vertices.map(() => /** @type {Point} */ ([0, 0]));
  let column = 0;
  /** @param {number | undefined} vertex @param {number} depth */
  const visit = (vertex, depth) => {
    if (vertex === undefined) return;
    const [left, right] = ["L", "R"].map((side) => edges.find((edge) => edge.from === vertex && edge.weight === side));
    visit(left?.to, depth + 1);
    places[vertex] = [0.55 * column++, 0.85 * depth];
    visit(right?.to, depth + 1);
  };
  visit(0, 0);
  return places;
}

/** Moves the vertices from a circle until their distances are close to those along the edges. @param {Graph} graph */
function anyGraph(graph) {
  const count = graph.vertices.length;
  const wanted = distances(graph);
  /** @type {Point[]} */
  const places = wanted.map((_, index) => [
    Math.cos((2 * Math.PI * index) / count),
    Math.sin((2 * Math.PI * index) / count),
  ]);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, own] of places.entries()) {
      const sum = [0, 0];
      let total = 0;
      for (const [otherIndex, other] of places.entries()) {
        if (otherIndex === index) continue;
        const distance = wanted[index][otherIndex];
        const stretch = distance / (Math.hypot(own[0] - other[0], own[1] - other[1]) || 1);
        for (const axis of [0, 1]) sum[axis] += (other[axis] + stretch * (own[axis] - other[axis])) / distance ** 2;
        total += 1 / distance ** 2;
      }
      if (total > 0) places[index] = [sum[0] / total, sum[1] / total];
    }
  }
  return places;
}

/** A dense graph is spread wider, and vertices with no way between them stand a little apart. @param {Graph} graph */
function distances(graph) {
  const around = neighbours(graph);
  const length = 1.2 + (0.5 * graph.edges.length) / around.length;
  return around.map((_, start) => {
    const steps = new Map([[start, 0]]);
    for (const [vertex, count] of steps) {
      for (const next of around[vertex]) if (!steps.has(next)) steps.set(next, count + 1);
    }
    return around.map((_, vertex) => length * (steps.get(vertex) ?? 1 + Math.sqrt(around.length) / 3));
  });
}
