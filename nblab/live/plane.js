// Two features as a plane. Naive Bayes's boundary is worked out here from the counts; other models' lines are given.

const NODES = 96; // along each axis
const MAX_LABELLED_CELLS = 16;

const axisShare = (axis, x) => (x - axis.limits[0]) / (axis.limits[1] - axis.limits[0]);
const planePlace = ({ axes }, x, y) => [100 * axisShare(axes[0], x), 100 - 100 * axisShare(axes[1], y)];

/** Each class's log factor at evenly spaced nodes: in steps from cell to cell, or else along the line through them. */
function axisScores(plane, axis, inSteps) {
  const cells = axis.asked.length;
  const nodes = cells * Math.ceil((plane.counts.length > 20 ? NODES / 2 : NODES) / cells);
  return plane.counts.map((_, k) => {
    if (axis.line?.kind === "gaussian" && !axis.ordered) {
      const [low, high] = axis.limits;
      return range(NODES).map((node) => logFactor(plane, axis.line, k, low + ((high - low) * (node + 0.5)) / NODES));
    }
    const logs = axis.asked.map((cell) => (axis.line ? logFactor(plane, axis.line, k, cell) : 0));
    return range(nodes).map((node) => {
      const at = ((node + 0.5) / nodes) * cells - 0.5;
      if (inSteps || cells < 2) return logs[Math.round(at)];
      const below = clamp(Math.floor(at), 0, cells - 2);
      const slope = logs[below + 1] - logs[below];
      return Number.isFinite(slope) ? logs[below] + slope * (at - below) : logs[clamp(Math.round(at), 0, cells - 1)];
    });
  });
}

/** At each node, the most probable class and how far it is ahead of the next. */
function surfaceOf(plane) {
  // A line through levels means something only on a grid of yes and no, or of counts, and only if no count is 0.
  const isFinite = ({ line, asked }) => !line || plane.counts.every((_, k) => asked.every((cell) => Number.isFinite(logFactor(plane, line, k, cell))));
  const isLinear = plane.axes.every((axis) => axis.labels.length && axis.ordered && isFinite(axis));
  const inSteps = plane.axes.map((axis) => axis.labels.length > 0 && !isLinear);
  const [across, up] = plane.axes.map((axis, i) => axisScores(plane, axis, inSteps[i]));
  const prior = logPrior(plane).map((log, k) => log - TIE * k);
  const likeliest = Math.max(prior.indexOf(Math.max(...prior)), 0); // decides where every class is ruled out
  const [width, height] = [across[0].length, up[0].length];
  const score = (k, x, y) => prior[k] + across[k][x] + up[k][y];
  const winner = new Int32Array(width * height);
  const lead = new Float32Array(width * height);
  for (let node = 0; node < winner.length; node++) {
    const [x, y] = [node % width, Math.floor(node / width)];
    let [first, second] = [-Infinity, -Infinity];
    for (let k = 0; k < prior.length; k++) {
      const own = score(k, x, y);
      if (own > first) [first, second, winner[node]] = [own, first, k];
      else if (own > second) second = own;
    }
    if (first === -Infinity) winner[node] = likeliest;
    else lead[node] = first - second;
  }
  return { width, height, score, winner, lead, inSteps };
}

/** Marching squares: where two neighbouring nodes have different winners, the boundary passes between them. */
function boundaryPath({ width, height, score, winner, inSteps }) {
  const crossing = (x, y, dx, dy) => {
    const [j, k] = [winner[y * width + x], winner[(y + dy) * width + x + dx]];
    if (j === k) return null;
    const here = score(j, x, y) - score(k, x, y);
    const there = score(j, x + dx, y + dy) - score(k, x + dx, y + dy);
    const t = inSteps[dy] || !Number.isFinite(here - there) ? 0.5 : here / (here - there);
    return [(100 * (x + t * dx + 0.5)) / width, 100 - (100 * (y + t * dy + 0.5)) / height];
  };
  let path = "";
  for (let y = 0; y < height - 1; y++) {
    for (let x = 0; x < width - 1; x++) {
      const node = y * width + x;
      const k = winner[node];
      if (k === winner[node + 1] && k === winner[node + width] && k === winner[node + width + 1]) continue;
      const ends = [crossing(x, y, 1, 0), crossing(x + 1, y, 0, 1), crossing(x, y + 1, 1, 0), crossing(x, y, 0, 1)].filter(Boolean);
      const middle = [0, 1].map((i) => sum(ends.map((end) => end[i])) / ends.length);
      path += ends.length === 2 ? polyline(ends) : ends.map((end) => polyline([end, middle])).join("");
    }
  }
  return path;
}

function paintRegions(canvas, model, { width, height, winner, lead }) {
  const colours = model.classes.map(({ colour }) => [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16)));
  const image = new ImageData(width, height);
  winner.forEach((k, node) => {
    const pixel = 4 * ((height - 1 - Math.floor(node / width)) * width + (node % width));
    [image.data[pixel], image.data[pixel + 1], image.data[pixel + 2]] = colours[k];
    image.data[pixel + 3] = 8 + 44 * Math.tanh(lead[node] / 2);
  });
  Object.assign(canvas, { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** Naive Bayes's regions and boundary. They are kept for as long as its counts and settings stay the same. */
function naiveBoundary(figure) {
  const { plane } = figure.model;
  const counts = plane.axes.map(({ line, limits }) => [limits, line && { ...line, cell: 0, rows: 0 }]);
  const hasCounts = plane.axes.some(({ line }) => line && line.kind !== "gaussian");
  const key = JSON.stringify([hasCounts && plane.alpha, logPrior(plane), plane.zero, counts, figure.model.classes]);
  if (figure.memory.boundary?.key !== key) {
    const surface = surfaceOf(plane);
    const regions = h("canvas", { paint: (canvas) => paintRegions(canvas, figure.model, surface) });
    figure.memory.boundary = { key, regions, winner: surface.winner, path: boundaryPath(surface) };
  }
  return figure.memory.boundary;
}

/** Each mark stands where its rows are. On a grid, rows that are the same make one pie. */
function planeMarks(figure) {
  const { model } = figure;
  const { plane } = model;
  const [xs, ys] = plane.axes.map((axis) => axis.rows);
  const rows = range(xs.length).filter((row) => xs[row] !== null && ys[row] !== null);
  const lit = rows.filter((row) => figure.isLit(row));
  if (plane.axes.every((axis) => axis.labels.length)) {
    const tally = plane.tally ?? rows.map((row) => [xs[row], ys[row], model.rows.classes[row], 1]);
    const cells = Map.groupBy(tally, ([x, y]) => `${x} ${y}`);
    const largest = Math.max(...[...cells.values()].map((parts) => sum(parts.map((part) => part[3]))));
    const litCells = new Set(lit.map((row) => `${xs[row]} ${ys[row]}`));
    return [...cells].sort().map(([key, parts]) => pie(figure, parts, largest, litCells.has(key)));
  }
  const key = JSON.stringify([xs, ys, model.rows.classes, lit, plane.axes.map((axis) => axis.limits), model.classes]);
  if (figure.memory.marks?.key !== key) {
    const isLit = new Set(lit);
    const marks = rows.map((row) => {
      const k = model.rows.classes[row];
      const [x, y] = planePlace(plane, xs[row], ys[row]).map((share) => percent(share / 100));
      const attributes = { x, y, style: inColour(model, k), class: isLit.has(row) && "lit", "data-row": row };
      const own = Object.values(attributes).join();
      // A mark that stays the same keeps its node, which is then not drawn again.
      return [own, figure.memory.marks?.each.get(own) ?? h("svg.mark", attributes, h("path", { d: shapeOf(model, k) }))];
    });
    const onpointerover = ({ target }) => figure.point({ part: "row", row: Number(target.closest(".mark").dataset.row) });
    const look = { class: lit.length > 0 && "some-lit", "aria-hidden": "true", onpointerover };
    figure.memory.marks = { key, each: new Map(marks), node: h("svg.marks", look, marks.map(([, node]) => node)) };
  }
  return figure.memory.marks.node;
}

function pie(figure, parts, largest, isLit) {
  const { model } = figure;
  const { axes } = model.plane;
  const counts = model.classes.map((_, k) => sum(parts.filter((part) => part[2] === k).map((part) => part[3])));
  const total = sum(counts);
  const slices = counts.flatMap((count, k) => (count ? `${model.classes[k].colour} 0 ${percent(sum(counts.slice(0, k + 1)) / total)}` : []));
  const [x, y] = planePlace(model.plane, ...parts[0]);
  const cells = axes[0].labels.length * axes[1].labels.length;
  const size = (cells > 60 ? 0.8 : 1.7) * Math.max(Math.sqrt(total / largest), 0.3);
  const title = counts.flatMap((count, k) => (count ? `${model.classes[k].name}: ${exact(count)}` : [])).join(", ");
  const style = `left:${x}%;top:${y}%;width:${size.toFixed(2)}em;background:conic-gradient(${slices})`;
  const isLabelled = cells <= MAX_LABELLED_CELLS && axes[0].labels.length <= 3 && counts.length <= 3;
  return h("span.pie", { style, title, class: isLit && "lit" }, isLabelled && h("small", {}, counts.map(exact).join(" : ")));
}

/** Where the query stands along an axis; null if it has no place there. */
function queryPlace(axis) {
  const { line } = axis;
  if (!line) return 0;
  if (line.cell === null) return null;
  if (line.kind !== "levels" || line.cuts) return line.cell;
  const place = axis.asked.indexOf(line.cell);
  return place < 0 ? null : place;
}

/** The query as a ring, which can be dragged if both features are columns. */
function queryRing(figure) {
  const { plane } = figure.model;
  const places = plane.axes.map(queryPlace);
  if (places.includes(null)) return null;
  const shares = plane.axes.map((axis, i) => clamp(axisShare(axis, places[i]), 0, 1));
  const cellAt = (axis, share) => axis.asked[clamp(Math.floor(share * axis.asked.length), 0, axis.asked.length - 1)];
  const to = (...wanted) => ({ query: plane.axes.flatMap((axis, i) => (axis.line && wanted[i] !== null ? [[axis.line.column, cellAt(axis, wanted[i])]] : [])) });
  const stepped = (step, i) => (step ? shares[i] + step / plane.axes[i].asked.length : null);
  const moves = { at: (x, y) => to(x, 1 - y), by: (dx, dy) => to(stepped(dx, 0), stepped(dy, 1)) };
  const canMove = plane.axes.every(({ line }) => line?.column !== null) && figure.canChange(to(...shares));
  const style = `left:${percent(shares[0])};top:${percent(1 - shares[1])}`;
  const control = canMove ? { ...draggable(figure, moves), role: "application" } : { role: "img" };
  return h("span.ring", { style, "aria-label": figure.words.query_ring, ...control });
}

function axisTicks(axis, side) {
  let ticks = axis.labels.map((label, i) => [axis.centres[i], label]);
  if (!ticks.length) {
    const [low, high] = axis.limits;
    const power = 10 ** Math.floor(Math.log10((high - low) / 4));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= 5);
    ticks = range(6).map((i) => (Math.ceil(low / step) + i) * step).filter((x) => x <= high).map((x) => [x, number(x, 6)]);
  }
  const every = Math.ceil(ticks.length / 8);
  const shown = ticks.filter((_, i) => i % every === 0);
  const width = side === "left" ? `;max-width:${percent(1 / shown.length)}` : "";
  return shown.map(([x, label]) => h("span", { style: `${side}:${percent(axisShare(axis, x))}${width}`, title: label }, label));
}

const givenPath = (plane, { paths }) => paths.map((points) => polyline(points.map(([x, y]) => planePlace(plane, x, y)))).join("");

/** The plane with its axes. `layers` lie over the marks, and `attributes` are those of the plane itself. */
function planeChart(figure, layers = [], attributes = {}) {
  const { plane } = figure.model;
  const { regions, path } = naiveBoundary(figure);
  const given = plane.boundaries.map((boundary) =>
    h("path.boundary.given", {
      style: `--colour:${boundary.colour}`,
      class: figure.isOutdated(boundary) && "outdated",
      d: givenPath(plane, boundary),
    }),
  );
  const lines = stretched("svg", {}, h("path.boundary", { d: path }), given);
  return h(
    "div.plane",
    {},
    h("span.up.title", { title: plane.axes[1].name }, plane.axes[1].name),
    h("div.up.ticks", {}, axisTicks(plane.axes[1], "bottom")),
    h("div.field.track", attributes, regions, lines, planeMarks(figure), queryRing(figure), layers),
    h("div.across.ticks", {}, axisTicks(plane.axes[0], "left")),
    h("span.across.title", { title: plane.axes[0].name }, plane.axes[0].name),
  );
}

/** A model that chooses one class everywhere has no line, and the key says so. */
function planeKey(figure, ...more) {
  const { words } = figure;
  const { plane } = figure.model;
  const entry = (selector, style, name, hasLine) => h("li", {}, h(selector, { style }), h("span", {}, name, !hasLine && h("small", {}, words.no_line)));
  return h(
    "ul.key",
    {},
    entry("i.sample", null, plane.name, naiveBoundary(figure).path),
    plane.boundaries.map(({ colour, name, paths }) => entry("i.sample.given", `--colour:${colour}`, name, paths.length)),
    queryRing(figure) && entry("i.ring", null, words.query, true),
    more,
  );
}
