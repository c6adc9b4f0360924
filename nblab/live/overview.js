// The whole model. Each feature is a line, and reading it from left to right is the calculation.

const MAX_PRIOR_CLASSES = 10;

FIGURES.model = (figure) => {
  const { model, words, pair } = figure;
  const odds = logOdds(model, ...pair);
  const sums = runningSums(odds);
  const ghosts = odds.weights.map((w, i) => sums[i + 1] + (odds.isLinear ? w : 0));
  const axis = oddsAxis(figure, [...sums, ...ghosts]);
  return [
    topBar(figure),
    model.texts.map((text) => textBox(figure, text)),
    h(
      "div.lines",
      { class: model.lines.length > 7 && "many", style: countSizes(figure) },
      columnHeads(figure, odds),
      priorLine(figure, odds, axis),
      model.lines.map((line, i) => featureLine(figure, line, stepOf(figure, odds, axis, i, sums[i + 1]))),
    ),
    h("div.below", {}, h("div.beside", {}, explanation(figure), model.plane && smallPlane(figure)), sigmoidChart(figure, axis, odds.total)),
  ];
};

/** It opens on the count that says most for the answer. */
FIGURES.model.opening = ({ model, pair }) => {
  const { steps } = logOdds(model, ...pair);
  const size = (line) => Math.abs(steps[model.lines.indexOf(line)]) || 0;
  const [line] = model.lines.filter((other) => other.kind !== "sum" && size(other)).sort((a, b) => size(b) - size(a) || 0);
  if (!line) return { part: "sum" };
  const k = pair[steps[model.lines.indexOf(line)] > 0 ? 1 : 0];
  return line.levels ? { part: "count", line: line.id, k, level: levelInView(line) } : { part: "density", line: line.id, k };
};

function textBox(figure, { column, name, text }) {
  const asked = (value) => ({ query: [[column, value]] });
  const onchange = ({ target }) => figure.change(asked(target.value));
  const box = h("input", { type: "text", value: text, placeholder: figure.words.type_text, disabled: !figure.canChange(asked(text)), onchange });
  return h("label.text", {}, h("b", {}, name), box);
}

function columnHeads(figure, odds) {
  const { model, words } = figure;
  const hasCounts = model.lines.some((line) => line.levels);
  const hasPosterior = model.lines.some((line) => line.has_posterior);
  const heading = (text, page) => (figure.isServed ? h("button.heading", { onclick: () => figure.change({ page }) }, text) : h("b", {}, text));
  return h(
    "div.line.heads",
    {},
    h("div.name", {}, heading(model.query_title, "predict")),
    h("div.wide", {}, heading(hasCounts ? words.head_counts : words.head_curves, "probabilities")),
    h("div.posterior", {}, hasPosterior ? heading(words.head_posterior, "dirichlet") : !hasCounts && h("b", {}, words.head_density)),
    h("div.step", {}, heading(odds.isLinear ? words.head_linear : words.head_factors, "weights")),
    odds.isInfinite && h("small.why", pointable(figure, { part: "start" }), words.infinite),
    [0, 1].map((side) => h("div.side", { class: side ? "for" : "against" }, classPicker(figure, side))),
  );
}

function priorLine(figure, odds, axis) {
  const { model, words } = figure;
  const shown = model.classes.length > MAX_PRIOR_CLASSES ? figure.pair : range(model.classes.length);
  const text = (odds.isLinear ? "b = " : "") + signed(words, odds.start);
  const start = arrow(figure, axis, { from: 0, step: odds.start, text, target: { part: "start" }, isFirst: true });
  return h("div.line", {}, priorName(figure), h("div.wide", {}, priorBar(figure, shown)), h("div.posterior"), start);
}

function featureLine(figure, line, step) {
  const { pair } = figure;
  let middle = [h("div.wide"), h("div.posterior")];
  if (line.levels) middle = [pair.map((k) => countedCell(figure, line, k)), betaCurves(figure, line, pair)];
  if (line.places) middle = [h("div.wide", {}, densityCurves(figure, line, curveClasses(figure))), densityValues(figure, line, pair)];
  const look = [figure.target?.line === line.id && "pointed", line.kind === "sum" && "summed"];
  return h("div.line", { class: look.filter(Boolean).join(" ") }, queryControl(figure, line), middle, step);
}

/** All the classes' curves, while they are few enough to tell apart. */
const curveClasses = ({ model, pair }) => (model.classes.length > 4 ? pair : range(model.classes.length));

function stepOf(figure, odds, axis, i, from) {
  const { words } = figure;
  const line = figure.model.lines[i];
  const target = { part: "step", line: line.id };
  if (!line.scores || isLeftOut(line)) {
    return arrow(figure, axis, { from, step: 0, text: line.scores ? words.left_out : "", target, isGhost: true });
  }
  const isAbsent = isSwitch(line) ? levelOf(line) === line.absent : line.kind === "count" && line.cell === 0;
  if (odds.isLinear && isAbsent) {
    return arrow(figure, axis, { from, step: odds.weights[i], text: `${signed(words, odds.weights[i])} × 0`, target, isGhost: true });
  }
  return arrow(figure, axis, { from, step: odds.steps[i], text: signed(words, odds.steps[i]), target });
}

function smallPlane(figure) {
  const { words } = figure;
  const title = figure.isServed ? h("button.heading", { onclick: () => figure.change({ page: "boundary" }) }, words.head_plane) : h("b", {}, words.head_plane);
  return h("div.small-plane", {}, title, planeChart(figure), planeKey(figure, h("li.hint", {}, words.how_to)));
}
