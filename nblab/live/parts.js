// The parts that the figures are made of: the slider, the answer, the prior, and what a line shows of its feature.

const ALPHAS = [
  ...[0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03],
  ...range(20).map((i) => (i + 1) / 20),
  ...range(10).map((i) => (i + 11) / 10),
  ...[2.25, 2.5, 2.75, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100],
];
const SHAPES = {
  circle: "M1,0A1,1 0 1 1 -1,0A1,1 0 1 1 1,0",
  square: "M-.88,-.88H.88V.88H-.88Z",
  "triangle-up": "M0,-1.05L1.1,.9H-1.1Z",
  diamond: "M0,-1.15L1.15,0L0,1.15L-1.15,0Z",
  cross: "M-.4,-1H.4V-.4H1V.4H.4V1H-.4V.4H-1V-.4H-.4Z",
  "triangle-down": "M0,1.05L1.1,-.9H-1.1Z",
  "triangle-right": "M1.05,0L-.9,1.1V-1.1Z",
  "triangle-left": "M-1.05,0L.9,1.1V-1.1Z",
};
const BAR_LETTERS = 52; // that fit along the prior's bar
const MAX_FRACTION_LETTERS = 12;
const MAX_CHIPS = 4;
const MAX_CHIP_LETTERS = 26;
const MAX_IMAGINARY_DOTS = 4;
const MAX_STRIP_LEVELS = 12;

const inColour = (model, k) => `--colour:${model.classes[k].colour}`;
const shapeOf = (model, k) => SHAPES[model.classes[k].shape] ?? model.classes[k].shape;
const className = (model, k) => h("b.tinted", { style: inColour(model, k) }, model.classes[k].answer);

function glyph(shape, attributes = {}) {
  return h("svg.glyph", { viewBox: "-1.25 -1.25 2.5 2.5", "aria-hidden": "true", ...attributes }, h("path", { d: shape }));
}

function classLabel(model, k) {
  const { name } = model.classes[k];
  return h("span.class-label", { style: inColour(model, k), title: name }, glyph(shapeOf(model, k)), h("span", {}, name));
}

/** A drawing that stretches to its box, on coordinates from 0 to 100. */
function stretched(selector, attributes, ...marks) {
  return h(selector, { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true", ...attributes }, marks);
}

const polyline = (points) => `M${points.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join("L")}`;

// α and the answer

function alphaSlider(figure) {
  const { model, words } = figure;
  const value = h("b", {}, number(model.alpha));
  if (model.alpha_is === "tuned") return h("p.alpha", {}, fill(words.alpha_tuned, { alpha: value }));
  if (!figure.canChange({ alpha: 0 })) return h("p.alpha", {}, fill(words.alpha_value, { alpha: value }));
  const given = figure.given.alpha;
  const stops = [...new Set([...ALPHAS, given, model.alpha])].filter((a) => a || !model.needs_alpha).sort((a, b) => a - b);
  const slider = h("input", {
    type: "range",
    min: 0,
    max: stops.length - 1,
    value: stops.indexOf(model.alpha),
    "aria-label": words.alpha_label,
    "aria-valuetext": `α = ${model.alpha}`,
    oninput: (event) => figure.move({ alpha: stops[event.target.value] }),
    onchange: () => figure.releaseSoon(),
    onpointerup: () => figure.release(),
    onblur: () => figure.release(),
  });
  const added = model.alpha > 0 ? words.alpha_meaning : words.alpha_value;
  const meaning = model.alpha_is === "idle" ? words.alpha_idle : added;
  return h("div.alpha", {}, h("b", {}, words.alpha_label), slider, h("span", {}, fill(meaning, { alpha: value })));
}

/** The most probable class, and every class's share of the posterior. */
function answer(figure) {
  const { model, words, solution } = figure;
  const { logProba, ranking } = solution;
  const [best] = ranking;
  let text = [model.classes[best].answer, ", ", h("span.figures", {}, chance(logProba, best))];
  if (solution.isTie) text = fill(words.tie, { answer: text });
  if (solution.isUndefined) text = words.no_answer;
  if (figure.isWaiting) text = "…";
  const hasAnswer = !solution.isUndefined && !figure.isWaiting;
  const shares = range(logProba.length).filter((k) => hasAnswer && logProba[k] > Math.log(0.002));
  const bar = shares.map((k) =>
    h("i", {
      style: `${inColour(model, k)};width:${percent(Math.exp(logProba[k]))}`,
      title: `${model.classes[k].name}, ${chance(logProba, k)}`,
    }),
  );
  const next = ranking.slice(1, 3).map((k) => `${model.classes[k].name}: ${chance(logProba, k)}`);
  return h(
    "div.answer",
    pointable(figure, { part: "answer" }),
    h("output.tinted", { style: hasAnswer && inColour(model, best) }, text),
    h("div.shares", {}, bar),
    ranking.length > 2 && h("small", {}, hasAnswer ? next.join(" · ") : " "),
  );
}

/** The slider and the answer, which stay in sight while the figure scrolls. */
const topBar = (figure) => h("div.top", {}, alphaSlider(figure), queryPicture(figure), answer(figure));

/** The query as a picture, if its features are pixels. */
function queryPicture({ model, words }) {
  if (!model.picture) return null;
  const { width, columns, cells, darkest } = model.picture;
  const pixels = columns.map((column, i) => {
    const cell = model.lines.find((line) => line.column === column)?.cell ?? cells[i];
    return h("rect", { x: i % width, y: Math.floor(i / width), width: 1, height: 1, opacity: clamp(cell / darkest, 0, 1) });
  });
  return h("svg.query-picture", { viewBox: `0 0 ${width} ${columns.length / width}`, role: "img", "aria-label": words.query }, pixels);
}

// The prior

/** A bar of the classes' shares, with a handle between each two that moves probability from one to the other. */
function priorBar(figure, shown) {
  const { model, words } = figure;
  if (!model.uses_prior) return h("span.quiet", {}, words.no_prior);
  const prior = classPrior(model);
  const total = sum(model.counts);
  const starts = shown.map((_, i) => sum(shown.slice(0, i).map((k) => prior[k])));
  const isCounted = !model.prior && !model.class_alpha;
  const label = (k) => {
    const counted = filled(words.count_of, { count: number(model.counts[k], 6), total: number(total, 6) });
    return isCounted ? counted : number(prior[k], 2);
  };
  const segments = shown.map((k) =>
    h(
      "span.segment",
      pointable(figure, { part: "prior", k }, { style: `${inColour(model, k)};width:${percent(prior[k])}` }),
      h("span", {}, fitting(prior[k], model.classes[k].name, label(k))),
    ),
  );
  const handles = shown.slice(0, -1).map((k, i) => priorHandle(figure, prior, k, shown[i + 1], starts[i]));
  return h("div.prior.track", {}, segments, figure.canChange({ prior }) && handles);
}

/** As much of a class's label as its share of the bar has room for. */
function fitting(share, name, number) {
  const labels = [`${name}, ${number}`, name, ""];
  return labels.find((label) => label.length <= share * BAR_LETTERS);
}

function priorHandle(figure, prior, k, next, start) {
  const both = prior[k] + prior[next];
  const withShare = (share) => {
    const own = clamp(Math.round(share * 100) / 100, 0, both);
    return { prior: prior.with(k, own).with(next, both - own) };
  };
  const moves = { at: (x) => withShare(x - start), by: (dx, dy) => withShare(prior[k] + (dx + dy) / 100) };
  return h("span.handle", {
    ...pointable(figure, { part: "prior", k }),
    ...draggable(figure, moves),
    style: `left:${percent(start + prior[k])}`,
    role: "slider",
    "aria-label": filled(figure.words.prior_of, { name: figure.model.classes[k].name }),
    "aria-valuemin": 0,
    "aria-valuemax": 1,
    "aria-valuenow": prior[k].toFixed(4),
  });
}

function priorName(figure) {
  const { model, words } = figure;
  const reset = h("button.link", { onclick: () => figure.change({ prior: null }) }, words.reset);
  return h("div.name", {}, h("span.quiet", {}, words.prior), model.prior && figure.canChange({ prior: null }) && reset);
}

// The query

const asking = (line, cell) => ({ query: [[line.column, cell]] });

/** A line's name, with the control that sets the query's cell. */
function queryControl(figure, line) {
  const parts = line.name.split(/(?<=[_.])/).map((part) => [part, h("wbr")]);
  const name = h("span.feature", { title: line.name }, parts);
  const given = line.given && h("small.parent", {}, `| ${line.given.column}: ${line.given.level}`);
  if (line.column === null) {
    const isRepeated = line.kind === "count" && line.cell !== 1;
    return h("div.name", {}, name, isRepeated && h("small", {}, `× ${number(line.cell, 3)}`));
  }
  const common = { "aria-label": line.name, disabled: !figure.canChange(asking(line, line.cell)) };
  if (isSwitch(line)) return h("label.name.switched", {}, switchButton(figure, line, common), name, given);
  if (line.kind !== "levels" || line.cuts) return h("div.name.typed", {}, name, numberBox(figure, line, common), given);
  const letters = sum(line.levels.map((level) => level.name.length));
  const fits = line.levels.length <= MAX_CHIPS && letters <= MAX_CHIP_LETTERS;
  return h("div.name", {}, name, given, (fits ? levelChips : levelMenu)(figure, line, common));
}

function switchButton(figure, line, common) {
  const level = levelOf(line);
  return h("button.switch", {
    ...common,
    role: "switch",
    class: level < 0 && "unset",
    "aria-checked": String(level === 1),
    onclick: () => figure.change(asking(line, line.levels[level === 1 ? 0 : 1].cell)),
  });
}

/** A second click on the chosen level leaves the cell out. */
function levelChips(figure, line, { disabled, ...common }) {
  const chosen = levelOf(line);
  const chips = line.levels.map((level, s) => {
    const onclick = () => figure.change(asking(line, s === chosen ? null : level.cell));
    return h("button", { disabled, "aria-pressed": String(s === chosen), onclick }, level.name);
  });
  return h("div.chips", { ...common, role: "group" }, chips);
}

function levelMenu(figure, line, common) {
  const onchange = (event) => figure.change(asking(line, line.levels[event.target.value]?.cell ?? null));
  const options = line.levels.map((level, s) => h("option", { value: s }, level.name));
  const blank = h("option", { value: -1 }, figure.words.missing);
  return h("select", { ...common, value: levelOf(line), onchange }, blank, options);
}

function numberBox(figure, line, common) {
  const isCount = line.kind === "count" || line.kind === "poisson";
  const onchange = ({ target }) => {
    if (!target.reportValidity()) return;
    figure.move(asking(line, target.value === "" ? null : target.valueAsNumber));
    figure.releaseSoon();
  };
  const limits = { min: isCount ? 0 : -1e300, max: isCount ? 2 ** 53 : 1e300, step: line.kind === "poisson" ? 1 : "any" };
  const value = line.cell === null ? "" : Number(line.cell.toPrecision(12));
  const style = `--letters:${String(value).length}`;
  return h("input", { ...common, ...limits, type: "number", style, value, placeholder: figure.words.missing, onchange });
}

// Counting

/** The level whose probability a line shows: "yes" for a switch, and otherwise the query's. */
const levelInView = (line) => (isSwitch(line) ? 1 : line.kind === "count" ? 0 : levelOf(line));

/** Whether a row of the table is among those that a level's count is of. */
function isCountedIn(line, row, level = levelInView(line)) {
  return line.kind === "count" ? line.rows[row] > 0 : level >= 0 && line.rows[row] === level;
}

const rowsOfClass = (model, k) => range(model.rows.classes.length).filter((row) => model.rows.classes[row] === k);

/** One class's rows, the imaginary ones, and the fraction that they make. */
function countedCell(figure, line, k, level = levelInView(line)) {
  const { model } = figure;
  const target = { part: "count", line: line.id, k, level };
  const hasDots = model.rows.are_all && !line.pooled[k] && line.sign !== -1;
  const rows = hasDots ? [rowDots(figure, line, k, level), imaginaryDots(model, line, level)] : strip(figure, line, k, level);
  return h(
    "div.counted",
    { style: inColour(model, k), class: figure.isPointing(target) && "pointed", onpointerenter: () => figure.point(target) },
    h("div.rows", {}, rows),
    level >= 0 && h("span.fraction", pointable(figure, target), fraction(model, line, k, level)),
  );
}

function fraction(model, line, k, level) {
  const { top, bottom, p } = smoothedCount(model, line, k, level);
  const text = `${number(top, 5)}/${number(bottom, 5)}`;
  return bottom > 0 && 2 * number(bottom, 5).length <= MAX_FRACTION_LETTERS ? text : number(p, 2);
}

/** Sizes that keep the lines in step: room for the longest fraction, and for each class's dots. */
function countSizes({ model, pair }) {
  const counted = model.lines.filter((line) => line.levels && levelInView(line) >= 0);
  const letters = counted.flatMap((line) => pair.map((k) => fraction(model, line, k, levelInView(line)).length));
  const sides = pair.map((k) => `${model.rows.are_all ? Math.min(model.counts[k], 12) + 6 : 1}fr`);
  return `--fraction:${Math.max(3, ...letters) * 0.9}ch;--sides:${sides.join(" ")}`;
}

function rowDots(figure, line, k, level) {
  const { model, words } = figure;
  const dots = rowsOfClass(model, k).map((row, i) => {
    const own = line.rows[row];
    const edit = rowEdit(figure, line, row, level);
    const look = [own < 0 ? "missing" : isCountedIn(line, row, level) && "full", figure.isLit(row, line) && "lit"];
    const state = { tabindex: i ? -1 : 0, class: look.filter(Boolean).join(" "), onkeydown: stepAlong };
    const label = filled(words.row_cell, { row: model.rows.numbers[row], feature: line.name, cell: cellName(figure, line, row) });
    const action = { "aria-label": label, "aria-disabled": String(!edit), onclick: () => edit && figure.edit(edit) };
    return h("button.dot", pointable(figure, { part: "row", line: line.id, row }, { ...state, ...action }), glyph(shapeOf(model, k)));
  });
  return h("span.dots", {}, dots);
}

function stepAlong(event) {
  const { previousSibling, nextSibling } = event.currentTarget;
  ({ ArrowLeft: previousSibling, ArrowRight: nextSibling })[event.key]?.focus();
}

function cellName(figure, line, row) {
  const own = line.rows[row];
  if (line.kind === "levels") return line.levels[own]?.name ?? figure.words.not_counted;
  return own === null ? figure.words.missing : number(own, 6);
}

/** A click gives the row the level in view, or the next one if it has that already. */
function rowEdit(figure, line, row, level) {
  const own = line.rows[row];
  if (!line.editable || own < 0) return null;
  const next = own === level || level < 0 ? (own + 1) % line.levels.length : level;
  const cellOf = (s) => ({ edit: { row, number: figure.model.rows.numbers[row], column: line.column, cell: line.levels[s].cell } });
  return { change: cellOf(next), undo: cellOf(own) };
}

/** One for each level, with an area that grows with its u. */
function imaginaryDots(model, line, level) {
  if (line.size > MAX_IMAGINARY_DOTS || line.kind === "count") return null;
  const others = range(line.levels.length).filter((s) => s !== level);
  const dots = (level < 0 ? others : [level, ...others]).map((s) => {
    const size = Math.min(Math.sqrt(line.levels[s].u ?? model.alpha), 1 + Math.log10(1 + model.alpha) / 4);
    return h("span.dot.imaginary", { class: s === level && "full" }, glyph(SHAPES.circle, { style: `scale:${size.toFixed(3)}` }));
  });
  return h("span.dots", {}, dots);
}

/** The levels side by side, each as wide as its probability. The grey end of each is its imaginary rows. */
function strip(figure, line, k, level) {
  const { model } = figure;
  const segment = (s, scale = 1) => {
    const { top, u, p } = smoothedCount(model, line, k, s);
    const style = `width:${percent(p / scale)};--real:${percent(top > 0 ? 1 - u / top : 0)}`;
    const asked = line.column !== null && line.kind === "levels" && asking(line, line.levels[s].cell);
    const onclick = asked && figure.canChange(asked) ? () => figure.change(asked) : null;
    const onpointerenter = () => figure.point({ part: "count", line: line.id, k, level: s });
    return h("i", { style, class: s === level && "full", onclick, onpointerenter });
  };
  if (line.kind === "count") {
    const counts = model.lines.filter((other) => other.kind === "count");
    const largest = Math.max(...counts.flatMap((other) => figure.pair.map((c) => smoothedCount(model, other, c, 0).p)));
    return h("span.strip.bare", {}, segment(0, largest || 1));
  }
  const all = range(line.levels.length);
  const commonest = all.toSorted((s, t) => sum(line.counts.map((counts) => counts[t] - counts[s]))).slice(0, MAX_STRIP_LEVELS);
  const shown = all.filter((s) => s === level || commonest.includes(s));
  return h("span.strip", {}, (isSwitch(line) ? shown.reverse() : shown).map((s) => segment(s)));
}

// Curves

/** An area under heights from 0 to 1, at places from 0 to 1. */
function area(model, k, points) {
  const outline = polyline(points.map(([x, y]) => [100 * x, 100 - 96 * Math.min(y, 1)]));
  const floor = `L${(100 * points.at(-1)[0]).toFixed(2)},100L${(100 * points[0][0]).toFixed(2)},100Z`;
  return h("g", { style: inColour(model, k) }, h("path.under", { d: outline + floor }), h("path.curve", { d: outline }));
}

/** Each class's Beta posterior of one probability. Narrow ones are magnified, and the ends are then labelled. */
function betaCurves(figure, line, classes, level = levelInView(line)) {
  if (level < 0 || !line.has_posterior) return h("div.posterior");
  const betas = classes.map((k) => {
    const { top, bottom, p } = smoothedCount(figure.model, line, k, level);
    return { k, a: top, b: Math.max(bottom - top, 0), p, sd: Math.sqrt((p * (1 - p)) / (bottom + 1)) };
  });
  const isNarrow = betas.every(({ sd }) => sd < 0.015);
  let low = isNarrow ? Math.max(0, Math.min(...betas.map(({ p, sd }) => p - 4 * sd))) : 0;
  let high = isNarrow ? Math.min(1, Math.max(...betas.map(({ p, sd }) => p + 4 * sd))) : 1;
  if (high <= low) [low, high] = [0, 1];
  const place = (p) => (p - low) / (high - low);
  const proper = betas.filter(({ a, b }) => a > 0 && b > 0);
  const curves = proper.map(({ a, b, p, sd }) => {
    const places = [...range(41).map((i) => low + ((high - low) * i) / 40), ...range(25).map((i) => p + (sd * (i - 12)) / 3)];
    const inside = places.filter((x) => x >= low && x <= high).sort((x, y) => x - y);
    return inside.map((x) => [place(x), betaDensity(a, b, clamp(x, 1e-12, 1 - 1e-12)) * (high - low)]);
  });
  // An unbounded density is cut off, at the height of a bell curve that is as narrow.
  const peak = Math.max(4, ...proper.map(({ sd }) => (0.8 * (high - low)) / sd).map((most, i) => Math.min(most, Math.max(...curves[i].map(([, y]) => y)))));
  const areas = proper.map(({ k }, i) => area(figure.model, k, curves[i].map(([x, y]) => [x, y / peak])));
  const spikes = betas.filter((beta) => !proper.includes(beta) && beta.a + beta.b > 0);
  const lines = spikes.map(({ k, p }) => h("path.curve.spike", { style: inColour(figure.model, k), d: `M${100 * place(p)},100V0` }));
  const ends = isNarrow && h("span.ends", {}, h("span", {}, number(low, 2)), h("span", {}, number(high, 2)));
  const target = { part: "posterior", line: line.id, level };
  const label = { role: "img", "aria-label": filled(figure.words.posterior_of, { feature: line.name }) };
  return h("div.posterior", pointable(figure, target, label), stretched("svg", {}, areas, lines), ends);
}

/** Each class's density over its rows, with the query as a handle to drag along it. */
function densityCurves(figure, line, classes) {
  const { model } = figure;
  const { places } = line;
  const [low, high] = [places[0], places.at(-1)];
  const place = (x) => (x - low) / (high - low);
  const heights = classes.map((k) => places.map((x) => Math.exp(LOG_LIKELIHOOD[line.kind](model, line, k, x))));
  const peak = Math.max(...heights.flat()) || 1;
  const areas = classes.map((k, c) => area(model, k, places.map((x, i) => [place(x), heights[c][i] / peak])));
  const ticks = (rows) => rows.map((row) => `M${(100 * place(line.rows[row])).toFixed(2)},100v-16`).join("");
  const rugs = classes.map((k) => {
    const rows = rowsOfClass(model, k).filter((row) => line.rows[row] !== null);
    const lit = rows.filter((row) => figure.isLit(row, line));
    return h("g", { style: inColour(model, k) }, h("path.rug", { d: ticks(rows) }), h("path.rug.lit", { d: ticks(lit) }));
  });
  const here = line.cell === null ? Math.floor(places.length / 2) : nearest(places, line.cell);
  const at = (i) => asking(line, places[clamp(i, 0, places.length - 1)]);
  const moves = { at: (x) => at(nearest(places, low + x * (high - low))), by: (dx, dy) => at(here + dx + dy) };
  const slider = { role: "slider", "aria-label": line.name, "aria-valuemin": low, "aria-valuemax": high, "aria-valuenow": line.cell ?? places[here] };
  const dragging = figure.canChange(at(here)) ? { ...draggable(figure, moves), ...slider } : {};
  return h(
    "div.density.track",
    pointable(figure, { part: "density", line: line.id }, dragging),
    stretched("svg", {}, areas, rugs),
    line.cell !== null && h("span.handle", { style: `left:${percent(clamp(place(line.cell), 0, 1))}` }),
    h("span.ends", {}, h("span", {}, number(low)), h("span", {}, number(high))),
  );
}

function densityValues(figure, line, classes) {
  if (line.cell === null) return h("div.posterior");
  const values = classes.map((k) => {
    const height = fromLog(LOG_LIKELIHOOD[line.kind](figure.model, line, k, line.cell));
    return h("span.tinted", pointable(figure, { part: "density", line: line.id, k }, { style: inColour(figure.model, k) }), height);
  });
  return h("div.posterior.heights", {}, values);
}

// The sum

/** From a log-odds to its share of the axis. The axis keeps still during a gesture, and grows only if it must. */
function oddsAxis(figure, values) {
  const finite = values.filter(Number.isFinite);
  const kept = figure.isMoving ? (figure.memory.axis ?? []) : [];
  const reach = Math.max(3, ...finite.map(Math.abs)) * 0.12;
  const low = Math.min(-2.5, ...finite.map((x) => x - reach), ...kept);
  const high = Math.max(2.5, ...finite.map((x) => x + reach), ...kept);
  figure.memory.axis = [low, high];
  return { low, high, place: (x) => clamp((x - low) / (high - low), 0, 1) };
}

/** Where each arrow starts. An infinite step moves nothing finite. */
function runningSums({ start, steps }) {
  const sums = [0];
  for (const step of [start, ...steps]) sums.push(sums.at(-1) + (Number.isFinite(step) ? step : 0));
  return sums;
}

/** One step of the sum, in the colour of the class that it speaks for. A ghost is a weight that is multiplied by 0. */
function arrow(figure, axis, { from, step, text, target, isGhost = false, isFirst = false }) {
  const [j, k] = figure.pair;
  const start = axis.place(from);
  const end = Number.isNaN(step) ? start : axis.place(from + step);
  const lands = isGhost || !Number.isFinite(step) ? start : end;
  const look = [step < 0 ? "leftward" : "rightward", isGhost && "ghost", Math.abs(end - start) < 0.012 && "stub"];
  const box = `left:${percent(Math.min(start, end))};width:${percent(Math.abs(end - start))}`;
  return h(
    "div.step",
    pointable(figure, target, { class: figure.isPointing(target) && "pointed" }),
    h(
      "div.axis",
      {},
      h("i.zero", { style: `left:${percent(axis.place(0))}` }),
      !isFirst && h("i.joint.upper", { style: `left:${percent(start)}` }),
      h("i.joint.lower", { style: `left:${percent(lands)}` }),
      Math.abs(step) > 0 && h("i.arrow", { class: look.filter(Boolean).join(" "), style: `${inColour(figure.model, step < 0 ? j : k)};${box}` }),
    ),
    h("span.value", { class: isGhost && "quiet" }, text),
  );
}

/** The sum drops through the sigmoid to a probability. */
function sigmoidChart(figure, axis, total) {
  const { model, words } = figure;
  const [j, k] = figure.pair;
  const places = [...range(61).map((i) => axis.low + ((axis.high - axis.low) * i) / 60), ...range(25).map((i) => (i - 12) / 2)];
  const inside = places.filter((x) => x >= axis.low && x <= axis.high).sort((x, y) => x - y);
  const curve = polyline(inside.map((x) => [100 * axis.place(x), 100 - 100 * sigmoid(x)]));
  const isDefined = !Number.isNaN(total);
  const logProba = [-total, total].map((x) => (x > 0 ? -Math.log1p(Math.exp(-x)) : x - Math.log1p(Math.exp(x))));
  const x = percent(axis.place(total));
  const y = percent(1 - sigmoid(total));
  const drop = isDefined && [
    h("i.drop", { style: `left:${x};height:${y}` }),
    h("i.point", { style: `${inColour(model, total > 0 ? k : j)};left:${x};top:${y}` }),
    h("i.level", { style: `left:${x};top:${y}` }),
  ];
  const zero = h("i.zero", { style: `left:${percent(axis.place(0))}` });
  return h(
    "div.sigmoid",
    pointable(figure, { part: "sum" }),
    h("div.step", {}, h("div.axis", {}, zero, isDefined && h("i.drop", { style: `left:${x};height:100%` })), h("b.value", {}, fill(words.sum, { sum: signed(words, total) }))),
    h(
      "div.step.chart",
      {},
      h("div.axis", {}, zero, stretched("svg", {}, h("path.curve", { d: curve })), drop),
      h("div.value", {}, h("b", { style: `top:${isDefined ? y : "50%"}` }, isDefined ? chance(logProba, 1) : words.undefined)),
    ),
    h("div.step.sides", {}, h("div", {}, h("span", {}, "← ", className(model, j)), h("span", {}, className(model, k), " →"))),
    h("p.caption", {}, fill(model.classes.length > 2 ? words.sigmoid_of_two : words.sigmoid, { name: model.classes[k].name })),
  );
}

/** Which two classes the sum is between, where there is a choice. */
function classPicker(figure, side) {
  const { model, words, pair } = figure;
  if (model.classes.length === 2) return classLabel(model, pair[side]);
  const onchange = ({ target }) => {
    const chosen = Number(target.value);
    figure.change({ pair: chosen === pair[1 - side] ? pair.toReversed() : pair.with(side, chosen) });
  };
  const options = model.classes.map(({ name }, k) => h("option", { value: k }, name));
  const menu = h("select", { value: pair[side], "aria-label": side ? words.for : words.against, onchange }, options);
  return h("span.class-label", { style: inColour(model, pair[side]) }, glyph(shapeOf(model, pair[side])), menu);
}
