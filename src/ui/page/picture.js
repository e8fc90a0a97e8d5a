// Draws a grid, a graph or points. Every tile has its text too, so that none depends on its colour.

import { h, svg } from "./dom.js";
import { place } from "./layout.js";

const UNIT = 52;
const RADIUS = 13;
const TILE = 22;
const PLANE = 210;
const TILE_COLOURS = 5;

/** @param {Picture} picture */
export function draw(picture) {
  const [drawing, caption] = drawingOf(picture);
  const prefix = picture.subTest ? `sub-test ${picture.subTest}: ` : "";
  drawing.setAttribute("aria-label", caption);
  return h("figure", { class: `picture ${picture.kind}` }, h("figcaption", {}, prefix + caption), drawing);
}

/** @param {Figure} figure @returns {[SVGElement, string]} */
function drawingOf(figure) {
  if (figure.kind === "grid") return [grid(figure.rows), `${figure.rows.length} × ${figure.rows[0].length}`];
  if (figure.kind === "points") return [plane(figure.points), "points, numbered as listed"];
  const captions = {
    tree: "tree",
    "binary-tree": "binary tree",
    undirected: "graph",
    directed: "directed graph",
    "as-listed": "edges, pointing as listed",
  };
  return [graph(figure), captions[figure.form]];
}

/** @param {number} width @param {number} height @param {SVGElement[]} parts */
function canvas(width, height, parts) {
  return svg("svg", { role: "img", width, height, viewBox: `0 0 ${width} ${height}` }, ...parts);
}

/** @param {Point} at @param {string} text @param {string} style */
function label([x, y], text, style = "") {
  return svg("text", { x, y, class: style }, text);
}

/** @param {string[][]} rows */
function grid(rows) {
  const kinds = [...new Set(rows.flat())].sort();
  const isBinary = kinds.every((kind) => ["0", "1"].includes(kind));
  const others = kinds.filter((kind) => !["#", "."].includes(kind));
  /** @param {string} cell */
  const style = (cell) => {
    if (cell === "#" || (isBinary && cell === "1")) return "wall";
    return cell === "." || isBinary || others.length > TILE_COLOURS ? "floor" : `kind-${others.indexOf(cell)}`;
  };
  const width = Math.max(TILE, 8 + 7 * Math.max(...kinds.map((kind) => kind.length)));
  const tiles = rows.flatMap((row, y) =>
    row.map((cell, x) =>
      svg(
        "g",
        { class: `tile ${style(cell)}` },
        svg("title", {}, `row ${y + 1}, column ${x + 1}`),
        svg("rect", { x: x * width + 1, y: y * TILE + 1, width: width - 1, height: TILE - 1, rx: 2 }),
        label([(x + 0.5) * width + 0.5, (y + 0.5) * TILE + 0.5], cell),
      ),
    ),
  );
  return canvas(rows[0].length * width + 1, rows.length * TILE + 1, tiles);
}

/** @param {Graph} figure */
function graph(figure) {
  const margin = 2.6 * RADIUS;
  const raw = place(figure);
  const [left, top] = [0, 1].map((axis) => Math.min(...raw.map((point) => point[axis])));
  /** @type {Point[]} */
  const places = raw.map(([x, y]) => [margin + (x - left) * UNIT, margin + (y - top) * UNIT]);
  const [width, height] = [0, 1].map((axis) => margin + Math.max(...places.map((point) => point[axis])));
  const hasArrows = ["directed", "as-listed"].includes(figure.form);
  const edges = figure.edges.map(({ from, to, weight }, index) => {
    const isTwin = (/** @type {Edge} */ other) => [other.from, other.to].sort().join() === [from, to].sort().join();
    const earlier = figure.edges.slice(0, index).filter(isTwin).length;
    const text = figure.form === "binary-tree" ? "" : weight;
    // Edges between the same two vertices bend to each side in turn.
    const bend = Math.ceil(earlier / 2) * (earlier % 2 ? 1 : -1) * (from < to ? 1 : -1);
    return from === to ? loop(places[from], text, earlier) : edge(places[from], places[to], text, bend, hasArrows);
  });
  const vertices = figure.vertices.map((vertex, index) => {
    const [x, y] = places[index];
    const half = Math.max(RADIUS, 4 + 3.5 * vertex.label.length);
    return svg(
      "g",
      { class: "vertex" },
      svg("rect", { x: x - half, y: y - RADIUS, width: 2 * half, height: 2 * RADIUS, rx: RADIUS }),
      label([x, y], vertex.label),
      label([x + RADIUS - 1, y - RADIUS - 2], vertex.value, "value"),
    );
  });
  return canvas(width, height, [...edges, ...vertices]);
}

/** @param {Point} from @param {Point} to @param {string} weight @param {number} bend @param {boolean} hasArrow */
function edge([x1, y1], [x2, y2], weight, bend, hasArrow) {
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  /** @param {number} offset @returns {Point} */
  const aside = (offset) => [
    (x1 + x2) / 2 + (offset * (y2 - y1)) / length,
    (y1 + y2) / 2 - (offset * (x2 - x1)) / length,
  ];
  const [x, y] = aside(32 * bend);
  const angle = (Math.atan2(y2 - y, x2 - x) * 180) / Math.PI;
  const transform = `translate(${x2} ${y2}) rotate(${angle}) translate(${-RADIUS})`;
  return svg(
    "g",
    { class: "edge" },
    svg("path", { d: `M${x1} ${y1}Q${x} ${y} ${x2} ${y2}` }),
    hasArrow && svg("polygon", { points: "0,0 -8,3.5 -8,-3.5", transform }),
    label(aside(16 * bend), weight, "weight"),
  );
}

/** @param {Point} at @param {string} weight @param {number} earlier */
function loop([x, y], weight, earlier) {
  const radius = 9 + 3 * earlier;
  const circle = svg("circle", { cx: x - RADIUS, cy: y - RADIUS, r: radius });
  return svg("g", { class: "edge" }, circle, label([x - RADIUS - radius, y - RADIUS - radius], weight, "weight"));
}

/** Both axes have one scale, so that angles stay true. @param {Point[]} points */
function plane(points) {
  const margin = 26;
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const scale = Math.min(PLANE / Math.max(right - left, top - bottom), 2 * UNIT);
  const [width, height] = [right - left, top - bottom].map((extent) => extent * scale + 2 * margin);
  /** @param {Point} point @returns {Point} */
  const at = ([x, y]) => [margin + (x - left) * scale, margin + (top - y) * scale];
  const [originX, originY] = at([0, 0]);
  /** @type {Map<string, { point: Point, numbers: number[] }>} */
  const spots = new Map();
  for (const [index, point] of points.entries()) {
    spots.set(`${point}`, { point, numbers: [...(spots.get(`${point}`)?.numbers ?? []), index + 1] });
  }
  const dots = [...spots.values()].map(({ point, numbers }) => {
    const [x, y] = at(point);
    const title = svg("title", {}, `(${point.join(", ")})`);
    return svg(
      "g",
      { class: "point" },
      title,
      svg("circle", { cx: x, cy: y, r: 3.5 }),
      label([x, y - 11], numbers.join()),
    );
  });
  const axes = svg("path", { class: "axes", d: `M0 ${originY}H${width}M${originX} 0V${height}` });
  return canvas(width, height, [svg("rect", { class: "frame", width, height, rx: 4 }), axes, ...dots]);
}
