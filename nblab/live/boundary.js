// One plane, on which points are dragged, painted and erased. Naive Bayes is refitted here, during the gesture.
//
// A stroke is {moved: [row, x, y]}, {added: [[x, y, class], …]} or {erased: [row, …]}, with its two `columns`.
// An undo names a `version` of the table and the `strokes` that came after it, and holds the `points` that they made.

const DAB_SPACING = 16; // pixels between the points of a stroke
const REACH_OF_HAND = 22; // pixels within which a point is taken or erased
const CURSOR_STEP = 0.025;
const MAX_BRUSHES = 12;
const MAX_MARGIN_CURVES = 10;

const pointsOf = ({ plane, rows }) => rows.classes.map((k, row) => [plane.axes[0].rows[row], plane.axes[1].rows[row], k]);

CHANGES.paint = { isExact: () => true, apply() {} };
CHANGES.points = {
  isExact: (model) => Boolean(model.painting?.variances),
  apply(model, stroke) {
    if (!model.painting) return;
    const erased = new Set(stroke.erased);
    const added = (stroke.added ?? []).map(([x, y, id]) => [x, y, model.classes.findIndex((other) => other.id === id)]);
    const points = [...(stroke.points ?? pointsOf(model)).filter((_, row) => !erased.has(row)), ...added];
    const [row, x, y] = stroke.moved ?? [];
    if (points[row]) points[row] = [x, y, points[row][2]];
    model.plane.axes.forEach((axis, i) => (axis.rows = points.map((point) => point[i])));
    model.rows.classes = points.map((point) => point[2]);
  },
};

// Fitting, as in nbcore/factors/gaussian.py

function momentsOf(values) {
  const mean = sum(values) / values.length;
  return { n: values.length, mean, scatter: sum(values.map((x) => (x - mean) ** 2)) };
}

const shareOrZero = (top, bottom) => (bottom > 0 ? top / bottom : 0);

/** A bell curve for each class. A class that has no value gets that of the whole column. */
function gaussianLine(whole, classes, { shared_variance, ddof, var_floor }, added) {
  const freedom = sum(classes.map(({ n }) => Math.max(n - ddof, 0)));
  const pooled = shareOrZero(sum(classes.map(({ scatter }) => scatter)), freedom);
  const own = classes.map((moments) => (moments.n ? moments : whole));
  const sd = own.map(({ n, scatter }) => {
    const variance = shared_variance ? pooled : shareOrZero(scatter, n - ddof);
    return Math.sqrt(Math.max(variance, (Math.max(var_floor, 1e-28) * whole.scatter) / whole.n) + added);
  });
  return { kind: "gaussian", mean: own.map(({ mean }) => mean), sd, weight: 1, scores: true, cell: null };
}

function refitPlane({ plane, painting, rows, classes }) {
  const valuesOf = (axis, isKept) => axis.rows.filter((x, row) => x !== null && isKept(rows.classes[row]));
  const wholes = plane.axes.map((axis) => momentsOf(valuesOf(axis, () => true)));
  const added = painting.variances.var_smoothing * Math.max(...wholes.map(({ n, scatter }) => shareOrZero(scatter, n)));
  plane.axes.forEach((axis, i) => {
    const moments = classes.map((_, k) => momentsOf(valuesOf(axis, (own) => own === k)));
    const isConstant = new Set(valuesOf(axis, () => true)).size < 2;
    axis.line = isConstant ? null : gaussianLine(wholes[i], moments, painting.variances, added);
  });
  plane.counts = classes.map((_, k) => rows.classes.filter((own) => own === k).length);
  // A brush that has not been used is no class, so it gets no imaginary rows.
  plane.prior = painting.prior ?? plane.counts.map((count) => count && count + plane.class_alpha);
}

/** The share of the points that naive Bayes on the two features gives their own class. */
function accuracyOf(model) {
  const { plane } = model;
  const prior = logPrior(plane).map((log, k) => log - TIE * k);
  const factor = ({ line }, k, cell) => (line ? logFactor(plane, line, k, cell) : 0);
  const right = pointsOf(model).filter(([x, y, own]) => {
    const scores = prior.map((log, k) => log + factor(plane.axes[0], k, x) + factor(plane.axes[1], k, y));
    return scores[own] === Math.max(...scores);
  });
  return right.length / model.rows.classes.length;
}

// Drawing

FIGURES.boundary = (figure) => {
  const { model, words } = figure;
  const { plane, painting } = model;
  if (painting?.variances) refitPlane(model);
  const hasModel = !model.is_bare && plane.counts.filter(Boolean).length > 1;
  figure.memory.tool ??= model.rows.classes.length ? "move" : 0;
  const layers = [hasModel && marginsOf(figure), hasModel && earlierLines(figure), painting && handRing(figure)];
  const hasPrior = hasModel && !painting && model.classes.length <= MAX_PRIOR_CLASSES;
  const offer = figure.isServed && !model.is_bare && !model.in_lesson && !painting?.is_own;
  return [
    painting ? toolBar(figure) : h("div.settings", {}, hasModel && model.has_slider && alphaSlider(figure), hasPrior && [priorName(figure), priorBar(figure, range(model.classes.length))]),
    h(
      "div.studio",
      { class: [!hasModel && "bare", painting && "paintable", model.in_lesson && "short", model.rows.classes.length < 120 && "few"].filter(Boolean).join(" ") },
      planeChart(figure, layers, painting ? paintable(figure) : {}),
      h(
        "div.aside",
        {},
        !painting && h("div.classes", {}, model.classes.slice(0, MAX_MARGIN_CURVES).map((_, k) => classLabel(model, k))),
        hasModel ? [h("b", {}, words.head_key), scoredKey(figure)] : !model.is_bare && h("p", {}, words.few_classes),
        hasModel && h("p", { role: "status" }, painting ? whoMinds(figure) : words.why_still),
        offer && h("button.tool", { class: !painting && "main", onclick: () => figure.change({ paint: true }) }, words.paint_own),
        hasModel && h("small", {}, paragraph(words, words.about_shading, plane.axes.some(hasMargin) && words.about_margins)),
      ),
    ),
  ];
};

const share100 = (share) => `${(100 * share).toFixed(1)}%`;

/** Each model's line, with its accuracy on the rows that it was fitted to. */
function scoredKey(figure) {
  const { model, words } = figure;
  const { plane } = model;
  let accuracy = figure.isOutdated({ follows: ["points", "alpha", "prior"] }) ? null : plane.accuracy;
  if (model.painting?.variances) accuracy = accuracyOf(model);
  const entry = (selector, style, name, hasLine, right) =>
    h("li", {}, h(selector, { style }), h("span", {}, name, !hasLine && h("small", {}, words.no_line)), h("b", {}, right === null ? "…" : share100(right)));
  const others = plane.boundaries.map((other) =>
    entry("i.sample.given", `--colour:${other.colour}`, other.name, other.paths.length, figure.isOutdated(other) ? null : other.accuracy),
  );
  return h("ul.key", {}, entry("i.sample", null, plane.name, naiveBoundary(figure).path, accuracy), others);
}

/** Each class's own distribution of one feature, along the top and along the right. */
function marginsOf({ model }) {
  const { plane } = model;
  const shown = range(plane.counts.length).filter((k) => plane.counts[k] > 0).slice(0, MAX_MARGIN_CURVES);
  return plane.axes.map((axis, i) => {
    if (!hasMargin(axis)) return h("div");
    const isSmooth = axis.line.kind === "gaussian" && !axis.labels.length;
    const [low, high] = axis.limits;
    const cells = isSmooth ? range(241).map((n) => low + ((high - low) * n) / 240) : axis.asked;
    const heights = shown.map((k) => cells.map((cell) => Math.exp(logFactor(plane, axis.line, k, cell))));
    const peak = Math.max(...heights.flat()) || 1;
    const marks = shown.map((k, c) => {
      if (!axis.labels.length) return area(model, k, heights[c].map((y, n) => [axisShare(axis, isSmooth ? cells[n] : axis.centres[n]), y / peak]));
      const width = Math.min(70 / cells.length / shown.length, 6);
      const bar = (y, n) => `M${100 * axisShare(axis, axis.centres[n]) + width * (c - shown.length / 2)},100v${(-96 * y) / peak}h${width * 0.9}V100Z`;
      return h("path.shares-along", { style: inColour(model, k), d: heights[c].map(bar).join("") });
    });
    return h("div.margin", { class: i ? "right" : "above" }, stretched("svg", {}, h("g", { transform: i ? "matrix(0 -1 -1 0 100 100)" : null }, marks)));
  });
}

// Which model minds

/** Every model's line and choice of class, naive Bayes first. */
function linesNow(figure) {
  const { plane } = figure.model;
  const { path, winner } = naiveBoundary(figure);
  const others = plane.boundaries.map((other) => ({ ...other, path: givenPath(plane, other), isOutdated: figure.isOutdated(other) }));
  return [{ name: plane.name, path, winner, isOutdated: figure.isWaiting }, ...others];
}

function linesBefore({ model, memory }) {
  return memory.before?.limits === String(model.plane.axes.map((axis) => axis.limits)) ? memory.before.lines : [];
}

function earlierLines(figure) {
  const lines = linesBefore(figure).map(({ path, colour }) => h("path.boundary", { d: path, class: colour && "given", style: colour && `--colour:${colour}` }));
  return stretched("svg.earlier", {}, lines);
}

function whoMinds(figure) {
  const { model, words } = figure;
  if (model.rows.classes.length >= model.painting.most && figure.memory.tool >= 0) return words.is_full;
  const before = linesBefore(figure);
  const lines = linesNow(figure);
  if (before.length !== lines.length) return words.try_outlier;
  const items = lines.map(({ name, winner, isOutdated }, i) => {
    const changed = sum(winner.map((k, node) => k !== before[i].winner[node])) / winner.length;
    return h("span.minds", {}, h("span", {}, name), bold(isOutdated ? "…" : share100(changed)));
  });
  return [words.changed_class, items];
}

// Gestures. The tool is "move", "erase" or a class.

function toolBar(figure) {
  const { model, words, memory } = figure;
  const choose = (tool) => () => {
    figure.release();
    Object.assign(memory, { tool, held: null });
    figure.draw();
  };
  const button = (tool, face) => h("button.tool", { "aria-pressed": String(memory.tool === tool), onclick: choose(tool) }, face);
  const brushes = model.classes.slice(0, MAX_BRUSHES).map((_, k) => button(k, classLabel(model, k)));
  const clear = () => {
    memory.tool = 0;
    beginStroke(figure);
    figure.change({ points: { erased: range(model.rows.classes.length), columns: model.painting.columns } });
    memory.before = null;
  };
  const undo = () => {
    Object.assign(memory, { before: null, held: null });
    figure.undo();
  };
  return h(
    "div.tools",
    {},
    button("move", words.move),
    button("erase", words.erase),
    h("span.quiet", {}, words.paint),
    brushes,
    h("i"),
    h("button.tool", { disabled: !figure.undoable.length, onclick: undo }, words.undo),
    model.painting.is_own && h("button.tool", { disabled: !model.rows.classes.length, onclick: clear }, words.clear),
  );
}

/** Note the way back, and where the lines stand. */
function beginStroke(figure) {
  figure.release();
  const { model, memory } = figure;
  const strokes = figure.pending.flatMap((change) => change.points ?? []).map(({ points, ...stroke }) => stroke);
  figure.undoable.push({ points: { version: model.painting.version, strokes, points: pointsOf(model) } });
  if (!strokes.length || !figure.isServed) memory.before = { limits: String(model.plane.axes.map((axis) => axis.limits)), lines: linesNow(figure) };
}

/** The rows within reach of a place on the plane, the nearest first. */
function rowsNear(points, plane, { x, y, box }) {
  const distance = ([u, v]) => (u === null || v === null ? Infinity : Math.hypot((axisShare(plane.axes[0], u) - x) * box.width, (axisShare(plane.axes[1], v) - y) * box.height));
  const distances = points.map(distance);
  return range(points.length).filter((row) => distances[row] <= REACH_OF_HAND).sort((a, b) => distances[a] - distances[b]);
}

/** The cells at a place, rounded as the table's own are. */
function cellsAt(plane, { x, y }) {
  return plane.axes.map(({ limits: [low, high], digits }, i) => {
    const unit = 10 ** -digits;
    const steps = clamp(Math.round((low + (high - low) * (i ? y : x)) / unit), Math.ceil(low / unit + 0.01), Math.floor(high / unit - 0.01));
    return Number((steps * unit).toPrecision(15));
  });
}

/** What each tool makes of a stroke when the hand reaches a place; nothing, if it changes nothing. */
const STROKES = {
  move({ model }, held, place) {
    return held.row >= 0 && place !== held.start && { moved: [held.row, ...cellsAt(model.plane, place)] };
  },
  paint({ model, memory }, held, place) {
    const { last = { x: Infinity, y: 0 }, stroke } = held;
    const isNear = Math.hypot((place.x - last.x) * place.box.width, (place.y - last.y) * place.box.height) < DAB_SPACING;
    if (isNear || model.rows.classes.length >= model.painting.most) return null;
    held.last = place;
    return { added: [...(stroke?.added ?? []), [...cellsAt(model.plane, place), model.classes[memory.tool].id]] };
  },
  erase({ model }, { points, stroke }, place) {
    const erased = new Set(stroke?.erased);
    // A table keeps a row of each of its classes.
    const isLast = (row) => !points.some((other, i) => other[2] === points[row][2] && i !== row && !erased.has(i));
    for (const row of rowsNear(points, model.plane, place)) if (model.painting.is_own || !isLast(row)) erased.add(row);
    return erased.size > (stroke?.erased.length ?? 0) && { erased: [...erased] };
  },
};

function paintable(figure) {
  const { memory } = figure;
  const tool = typeof memory.tool === "number" ? "paint" : memory.tool;
  const reach = (place) => {
    const { held } = memory;
    memory.hand = place;
    const stroke = held && STROKES[tool](figure, held, place);
    if (!stroke) return figure.draw();
    if (!held.stroke) beginStroke(figure);
    held.stroke = stroke;
    figure.move({ points: { ...stroke, columns: figure.model.painting.columns } });
  };
  const press = (place) => {
    const points = pointsOf(figure.model);
    memory.held = { points, start: place, row: rowsNear(points, figure.model.plane, place)[0] };
    reach(place);
  };
  const lift = () => {
    memory.held = null;
    figure.release();
  };
  const placeOf = (event) => {
    const [x, y] = shareOf(event.currentTarget, event);
    return { x: clamp(x, 0, 1), y: clamp(1 - y, 0, 1), box: event.currentTarget.getBoundingClientRect() };
  };
  return {
    tabindex: 0,
    role: "application",
    class: `to-${tool}`,
    "aria-label": figure.words.plane_keys,
    onpointerdown(event) {
      if (event.button || !event.isPrimary) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press(placeOf(event));
    },
    onpointermove: (event) => event.isPrimary && reach(placeOf(event)),
    onpointerup: lift,
    onpointercancel: lift,
    onpointerleave: () => !memory.held && reach(null),
    onblur: lift,
    onkeydown(event) {
      const { x, y } = memory.hand ?? { x: 0.5, y: 0.5 };
      const [dx, dy] = ARROWS[event.key] ?? [0, 0];
      const box = event.currentTarget.getBoundingClientRect();
      const place = { x: clamp(x + dx * CURSOR_STEP, 0, 1), y: clamp(y + dy * CURSOR_STEP, 0, 1), box, byKeys: true };
      if (dx || dy) reach(place);
      else if (event.key !== "Enter" && event.key !== " ") return;
      else if (memory.held) lift();
      else {
        press(place);
        if (tool !== "move" || !(memory.held.row >= 0)) lift();
      }
      event.preventDefault();
    },
  };
}

/** The eraser's reach, the keyboard's place, and the point that would be taken. */
function handRing({ model, memory }) {
  const { hand, held, tool } = memory;
  if (!hand) return null;
  const points = pointsOf(model);
  const row = tool === "move" ? (held ? held.row : rowsNear(points, model.plane, hand)[0]) : null;
  const taken = points[row] && planePlace(model.plane, ...points[row]);
  return [
    (hand.byKeys || tool === "erase") && h("i.hand", { style: `left:${percent(hand.x)};bottom:${percent(hand.y)};width:${2 * REACH_OF_HAND}px` }),
    taken && h("span.ring.taken", { style: `left:${taken[0]}%;top:${taken[1]}%` }),
  ];
}

function hasMargin({ line }) {
  return Boolean(line) && line.kind !== "count";
}
