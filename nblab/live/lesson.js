// The whole model as a lesson shows it, a few parts at a time; and the numbers of a lesson's text, where no server is.

/** The nodes that each part consists of, by their class. */
const PART_NODES = { posterior: ["posterior"], sum: ["step", "why", "sigmoid"], answer: ["answer"] };

/** What is left out is not drawn at all, so neither a pointer nor a screen reader finds an answer before its time. */
FIGURES.lesson = (figure) => {
  const { parts } = figure.model;
  const hidden = Object.entries(PART_NODES).flatMap(([part, names]) => (parts.includes(part) ? [] : names));
  const classesOf = (node) => node.attributes?.class?.split(" ") ?? [];
  const isHidden = (node) => {
    const classes = classesOf(node);
    if (!classes.includes("line")) return classes.some((name) => hidden.includes(name));
    if (classes.includes("summed")) return !parts.includes("sum");
    return !parts.includes(holds(node, "prior") ? "prior" : "counts");
  };
  const holds = (node, name) => classesOf(node).includes(name) || node.children?.some((child) => holds(child, name));
  const pruned = (node) => {
    if (classesOf(node).includes("heading")) return bold(node.children); // a link would leave the lesson
    return node.children ? { ...node, children: node.children.filter((child) => !isHidden(child)).map(pruned) } : node;
  };
  const isBrief = !parts.includes("sum") && (!parts.includes("counts") || figure.model.lines.length <= 2);
  const look = [...parts.map((part) => `with-${part}`), isBrief && "brief"];
  return pruned(h("div.lesson", { class: look.filter(Boolean).join(" ") }, FIGURES.model(figure)));
};

/** The lesson's own words are enough, until something is pointed at. */
FIGURES.lesson.opening = () => null;

const countOf = (model, { line, k, level }) => smoothedCount(model, model.lines[line], k, level);

/** As in nblab/teaching/lessons/scenes.py, with the classes, lines and levels given by their positions. */
const MEASURES = {
  setting: (model) => model.alpha,
  prior: (model, { k }) => classPrior(model)[k],
  probability: (model, { k }) => (solve(model).isUndefined ? NaN : Math.exp(solve(model).logProba[k])),
  conditional: (model, where) => countOf(model, where).p,
  count: (model, where) => countOf(model, where).count,
  u_hat: (model, where) => countOf(model, where).top,
  weight: (model, { line, pair }) => logOdds(model, ...pair).weights[line],
  bias: (model, { pair }) => logOdds(model, ...pair).prior + sum(logOdds(model, ...pair).absent),
};
const MEASURE_DIGITS = { setting: 6, count: 9, u_hat: 9 };

/** A number of the model `given`, once it has had this figure's changes of these kinds. Null if it cannot follow them. */
LiveFigure.prototype.measure = function (given, kinds, where) {
  const model = structuredClone(given);
  for (const [kind, value] of this.pending.flatMap(Object.entries)) {
    if (!kinds.includes(kind)) continue;
    if (!CHANGES[kind].isExact(given, value)) return null;
    CHANGES[kind].apply(model, value);
  }
  const value = MEASURES[where.of](model, where);
  if (Number.isNaN(value)) return { value, written: this.words.undefined };
  const written = where.of === "probability" ? chance(solve(model).logProba, where.k) : number(value, MEASURE_DIGITS[where.of] ?? 3);
  return { value, written };
};

/** The kinds of change that have left the model other than it was given. */
LiveFigure.prototype.changedKinds = function () {
  const kinds = new Set(this.pending.flatMap(Object.keys));
  const ofLines = (name) => (model) => model.lines.map((line) => line[name]);
  const parts = { alpha: (model) => model.alpha, prior: (model) => model.prior, query: ofLines("cell"), edit: ofLines("rows") };
  const differs = (part) => JSON.stringify(part(this.model)) !== JSON.stringify(part(this.given));
  kinds.delete("fed"); // which only chooses the moment in view
  return [...kinds].filter((kind) => !parts[kind] || differs(parts[kind]));
};
