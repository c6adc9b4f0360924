// Why naive Bayes is linear: a product becomes a sum of logarithms, and that is regrouped as b + w · x.

const MAX_ROOMY_LINES = 5;

/** Whether a line's two levels are x = 0 and x = 1, as in nbcore's `weights()`. */
const isBinary = (line) => line.kind === "levels" && (isSwitch(line) || !line.plain);

/** A line's part of b_k: its score at x = 0. `model.bias` has that of the features without a line. */
function biasPart(model, line, k) {
  if (line.is_rest) return LOG_LIKELIHOOD.sum(model, model.bias.present, k);
  if (isBinary(line)) return logFactor(model, line, k, line.levels[0].cell);
  return line.kind === "gaussian" || line.kind === "poisson" ? logFactor(model, line, k, 0) : 0;
}

/** The whole of b_k, which no query changes. */
function classBias(model, k) {
  const parts = model.lines.filter((line) => !line.is_rest).map((line) => biasPart(model, line, k));
  return logPrior(model)[k] + sum(parts) + sum(Object.values(model.bias).map((line) => LOG_LIKELIHOOD.sum(model, line, k)));
}

/** A line's weight in class k: that of one level, if each has its own. */
function classWeight(model, line, k, level = line.levels && levelOf(line)) {
  const log = (cell) => times(line.weight, LOG_LIKELIHOOD[line.kind](model, line, k, cell));
  if (line.kind === "gaussian") return (line.weight * line.mean[k]) / line.sd[k] ** 2;
  if (line.kind === "poisson") return times(line.weight, Math.log(poissonRate(model, line, k)));
  if (line.kind === "count") return log(1);
  return isBinary(line) ? log(line.levels[1].cell) - log(line.levels[0].cell) : log(line.levels[level].cell);
}

/** The weight of x², which only a bell curve with a variance of its own has. */
const squareWeight = (line, k) => -line.weight / (2 * line.sd[k] ** 2);
const hasSquare = (line) => line.kind === "gaussian" && line.sd.some((sd) => sd !== line.sd[0]);

/** The log-odds of k against j in both groupings. A feature that is left out takes its part of b with it. */
function regrouped(model, j, k) {
  const logs = logOdds(model, j, k, false);
  if (!model.bias) return { logs };
  const parts = model.lines.map((line) => (isLeftOut(line) ? 0 : biasPart(model, line, k) - biasPart(model, line, j)));
  const linear = { start: logs.prior + sum(parts), steps: logs.steps.map((step, i) => step - parts[i]) };
  const isDefined = !Number.isNaN(linear.start + sum(linear.steps));
  return { logs, parts, linear, isDefined, wholeBias: classBias(model, k) - classBias(model, j) };
}

const plainly = (words, x, digits = 3) => (Number.isNaN(x) ? words.undefined : number(Math.abs(x) < 1e-12 ? 0 : x, digits));
/** With three decimals, so that a column of them lines up. */
const inColumn = (words, x) => (Math.abs(x) >= 0.01 && Math.abs(x) < 1000 ? minus(x.toFixed(3)) : plainly(words, x, 2));
const asOdds = (words, log) => (Number.isNaN(log) ? words.undefined : fromLog(log));

/** A number that explains itself. */
function pointedNumber(figure, selector, target, ...text) {
  return h(selector, pointable(figure, target, { class: figure.isPointing(target) && "pointed" }), text);
}

// From a product to a sum

FIGURES.sum = (figure) => {
  const { model, pair } = figure;
  const odds = regrouped(model, ...pair);
  const waterfall = (steps, axisOf) => {
    const sums = runningSums(steps);
    return { ...steps, sums, axis: axisOf(figure, [...sums, odds.logs.total]) };
  };
  const logs = waterfall(odds.logs, odds.linear ? closeAxis : oddsAxis);
  const linear = odds.linear && { ...waterfall(odds.linear, oddsAxis), isUndefined: !odds.isDefined };
  return h(
    "div.regrouped",
    { class: [!linear && "unweighted", model.lines.length > MAX_ROOMY_LINES && "long"].filter(Boolean).join(" ") },
    topBar(figure),
    model.texts.map((text) => textBox(figure, text)),
    stageHeads(figure),
    priorStages(figure, logs, linear),
    model.lines.map((line, i) => lineStages(figure, line, i, logs, linear, odds.parts)),
    totalStages(figure, odds, logs, linear),
    h("div.below", {}, h("div.beside", {}, explanation(figure), model.terms && comparison(figure)), sigmoidChart(figure, (linear ?? logs).axis, logs.total)),
  );
};

FIGURES.sum.opening = ({ model }) => ({ part: model.bias ? "starts" : "product" });

/** An axis with no sigmoid under it needs no more room than its arrows. It keeps still during a gesture. */
function closeAxis({ isMoving, memory }, values) {
  const ends = [...values.filter(Number.isFinite), ...(isMoving ? (memory.logs ?? []) : [])];
  const [low, high] = [Math.min(-0.1, ...ends), Math.max(0.1, ...ends)];
  memory.logs = [low, high];
  return { place: (x) => clamp(0.04 + (0.92 * (x - low)) / (high - low), 0, 1) };
}

function stageHeads(figure) {
  const { model, words } = figure;
  const head = (selector, title, detail) => h(selector, {}, h("b", {}, title), h("small", {}, detail));
  const [j, k] = [0, 1].map((side) => classPicker(figure, side));
  const names = { j: model.classes[figure.pair[0]].name, k: model.classes[figure.pair[1]].name };
  return h(
    "div.stages.heads",
    {},
    head("div.name", model.query_title),
    h("div.ratio", {}, h("b", {}, words.head_multiply), h("div.between", {}, k, "÷", j)),
    head("div.logged", words.head_logs, words.about_logs),
    model.bias && [head("div.part", words.head_regroup, words.about_part), head("div.summand", words.head_linear, fill(words.about_linear, names))],
  );
}

function priorStages(figure, logs, linear) {
  const { model, words, pair } = figure;
  const prior = classPrior(model);
  const target = { part: "prior_odds" };
  const shares = model.uses_prior && pair.toReversed().map((k) => [k, number(prior[k], 3)]);
  const shown = model.classes.length > MAX_PRIOR_CLASSES ? pair : range(model.classes.length);
  return h(
    "div.stages.first",
    {},
    h("div.prior-stage", {}, priorName(figure), priorBar(figure, shown)),
    ratioCell(figure, target, "", shares, logs.start),
    arrow(figure, logs.axis, { from: 0, step: logs.start, text: signed(words, logs.start), target, isFirst: true }),
    linear && [
      pointedNumber(figure, "span.part", target, signed(words, logs.start)),
      arrow(figure, linear.axis, { from: 0, step: linear.start, text: `b = ${signed(words, linear.start)}`, target: { part: "starts" }, isFirst: true }),
    ],
  );
}

function ratioCell(figure, target, sign, shares, log) {
  const [top, bottom] = (shares || []).map(([k, text]) => h("span.tinted", { style: inColour(figure.model, k) }, text));
  return pointedNumber(figure, "div.ratio", target, h("span.quotient", {}, shares && [top, " ÷ ", bottom]), h("span.odds", {}, sign, asOdds(figure.words, log)));
}

function lineStages(figure, line, i, logs, linear, parts) {
  const { model, words, pair } = figure;
  const target = { part: "factor", line: line.id };
  const isIdle = !line.scores || isLeftOut(line);
  const idleText = line.scores ? words.left_out : "";
  const isOneFactor = !isIdle && line.kind !== "sum" && line.weight === 1 && (line.kind !== "count" || line.sign * line.cell === 1);
  const factorText = (k) => {
    const isFraction = line.levels && !model.zero;
    return isFraction ? fraction(model, line, k, line.kind === "count" ? 0 : levelOf(line)) : fromLog(logFactor(model, line, k), 2);
  };
  const step = (waterfall, text, part) => {
    const drawn = { from: waterfall.sums[i + 1], step: waterfall.steps[i], text: isIdle ? idleText : text };
    return arrow(figure, waterfall.axis, { ...drawn, target: { part, line: line.id }, isGhost: isIdle || waterfall.isUndefined });
  };
  return h(
    "div.stages",
    { class: figure.target?.line === line.id && "pointed" },
    queryControl(figure, line),
    ratioCell(figure, target, "× ", isOneFactor && pair.toReversed().map((k) => [k, factorText(k)]), logs.steps[i]),
    step(logs, signed(words, logs.steps[i]), "factor"),
    linear && [
      pointedNumber(figure, "span.part", { part: "split", line: line.id }, parts[i] === 0 ? h("span.quiet", {}, "0") : signed(words, parts[i])),
      step(linear, isIdle ? "" : productText(figure, line, linear.steps[i]), "split"),
    ],
  );
}

/** The x that multiplies a line's weight. */
const xOf = (line) => (isBinary(line) ? levelOf(line) : line.kind === "levels" ? 1 : line.cell);

function productText({ model, words, pair: [j, k] }, line, step) {
  if (!line.levels) return signed(words, step);
  return `${signed(words, classWeight(model, line, k) - classWeight(model, line, j))} × ${number(xOf(line), 3)}`;
}

function totalStages(figure, odds, logs, linear) {
  const { words } = figure;
  const landing = ({ axis }, text, target) => {
    const marks = [h("i.zero", { style: `left:${percent(axis.place(0))}` }), !Number.isNaN(logs.total) && h("i.drop", { style: `left:${percent(axis.place(logs.total))};height:100%` })];
    return h("div.step", pointable(figure, target), h("div.axis", {}, marks), h("b.value", {}, text));
  };
  return h(
    "div.stages.totals",
    {},
    h("div.name", {}, h("b", {}, words.in_all)),
    pointedNumber(figure, "div.ratio", { part: "product" }, h("span.quotient", {}, words.the_odds), h("b.odds", {}, asOdds(words, logs.total))),
    landing(logs, signed(words, logs.total), { part: "sum" }),
    linear && [
      pointedNumber(figure, "b.part", { part: "starts" }, `b = ${signed(words, linear.start)}`),
      landing(linear, odds.isDefined ? signed(words, logs.total) : "∞ − ∞", { part: "starts" }),
    ],
  );
}

/** The figure as it would be with no b, for the sentences about whole factors. */
const unregrouped = ({ model, words, pair }) => ({ model: { ...model, linear: false }, words, pair });

SENTENCES.factor = (figure, line) => SENTENCES.step(unregrouped(figure), line);
SENTENCES.prior_odds = (figure) => SENTENCES.start(unregrouped(figure));

SENTENCES.product = ({ model, words, pair: [j, k] }) => {
  const { total } = logOdds(model, j, k, false);
  if (Number.isNaN(total)) return words.rules_out_both;
  return fill(words.product_is, { odds: bold(fromLog(total)), sum: bold(signed(words, total)), j: className(model, j), k: className(model, k) });
};

SENTENCES.starts = ({ model, words, pair }) => {
  const { logs, parts, linear, wholeBias } = regrouped(model, ...pair);
  if (!linear) return words.hint;
  if (!Number.isFinite(logs.prior)) return words.prior_of_zero;
  if (![linear.start, ...parts].every(Number.isFinite)) return fill(words.infinite_bias, { sum: bold(signed(words, logs.total)) });
  const fields = { prior: bold(plainly(words, logs.prior)), parts: bold(plainly(words, sum(parts), 4)), b: bold(plainly(words, linear.start, 4)) };
  const isWhole = Math.abs(wholeBias - linear.start) <= 1e-9 * (1 + Math.abs(linear.start));
  return paragraph(words, fill(parts.some(Boolean) ? words.two_starts : words.one_start, fields), !isWhole && fill(words.whole_bias, { b: plainly(words, wholeBias, 4) }));
};

/** What x is, unless it is the cell itself. */
function meaningOfX(words, line) {
  if (line.kind !== "levels") return false;
  const { name } = line.levels[isBinary(line) ? 1 : levelOf(line)];
  if (isBinary(line) && name === "1") return false;
  return fill(isBinary(line) ? words.x_of_two : words.x_of_level, { level: `${line.name}: ${name}` });
}

SENTENCES.split = (figure, line) => {
  const { model, words, pair: [j, k] } = figure;
  if (!model.bias || !line.scores || isLeftOut(line)) return SENTENCES.factor(figure, line);
  const { logs, parts, linear } = regrouped(model, j, k);
  const i = model.lines.indexOf(line);
  const fields = { feature: bold(line.name), log: signed(words, logs.steps[i]), part: bold(signed(words, parts[i])), step: bold(signed(words, linear.steps[i])) };
  if (line.kind === "sum") return fill(line.is_rest ? words.split_rest : words.split_pair, fields);
  const [ofJ, ofK] = [j, k].map((c) => classWeight(model, line, c));
  const bracketed = (x) => (x < 0 ? `(${plainly(words, x)})` : plainly(words, x));
  const w = `${plainly(words, ofK)} − ${bracketed(ofJ)} = ${plainly(words, ofK - ofJ)}`;
  return paragraph(
    words,
    meaningOfX(words, line),
    fill(words.weight_between, { w, j: className(model, j), k: className(model, k) }),
    hasSquare(line) && fill(words.square_between, { w: plainly(words, squareWeight(line, k) - squareWeight(line, j)) }),
    fill(words.split, { ...fields, x: number(xOf(line), 6) }),
  );
};

// Beside logistic regression

FIGURES.comparison = (figure) => h("div.compared", {}, h("div.top", {}, alphaSlider(figure)), comparison(figure), explanation(figure));
FIGURES.comparison.opening = ({ model }) => ({ part: "term", term: model.terms.leading });

/** A term's weight in the chosen model. Levels are centred on their finite weights, as logistic regression's are. */
function termWeight(model, term) {
  const [j, k] = model.terms.pair;
  if (term.is_bias && !term.follows_later) return classBias(model, k) - classBias(model, j);
  if (!term.line) return Number(term.values[0]);
  const between = (level) => classWeight(model, term.line, k, level) - classWeight(model, term.line, j, level);
  if (term.level === null) return between(0);
  const finite = range(term.line.size).map(between).filter(Number.isFinite);
  return between(term.level) - sum(finite) / Math.max(finite.length, 1);
}

/** Each model's weight of a term. The server writes them as text, since JSON has no infinity. */
const termWeights = (model, term) => [termWeight(model, term), ...term.values.slice(1).map(Number)];

function comparison(figure) {
  const { model, words } = figure;
  const { models, rows, pair } = model.terms;
  const isOutdated = figure.isOutdated({ follows: ["alpha", "prior"] });
  const weights = rows.map((term) => termWeights(model, term));
  const sizes = rows.flatMap((term, t) => (term.is_bias ? [] : weights[t])).filter(Number.isFinite);
  const reach = Math.max(1e-9, ...sizes.map(Math.abs));
  const ends = [...weights.flat(), ...rows.flatMap((term) => term.interval ?? [])].filter(Number.isFinite).map((x) => clamp(x, -3 * reach, 3 * reach));
  const [low, high] = [Math.min(-0.1 * reach, ...ends), Math.max(0.1 * reach, ...ends)];
  const place = (x) => clamp((x - low) / (high - low), 0, 1);
  const span = (from, to) => `left:${percent(Math.min(place(from), place(to)))};width:${percent(Math.abs(place(to) - place(from)))}`;
  const row = (term, t) => {
    const target = { part: "term", term: t };
    const bar = (w, m) => {
      const look = [(w < low || w > high) && (w < 0 ? "beyond leftward" : "beyond"), isOutdated && !models[m].is_fixed && (m > 0 || term.follows_later) && "outdated"];
      return h("i.bar", { class: look.filter(Boolean).join(" "), style: `--colour:${models[m].colour};--row:${m};${Number.isNaN(w) ? "" : span(0, w)}` });
    };
    const interval = term.interval && !isOutdated && h("i.interval", { style: span(...term.interval) });
    return h(
      "div.term",
      pointable(figure, target, { class: figure.isPointing(target) && "pointed" }),
      h("span.term-name", { title: term.label }, term.label),
      h("div.paired", {}, h("i.zero", { style: `left:${percent(place(0))}` }), weights[t].map(bar), interval),
      weights[t].map((w) => h("span.value", {}, signed(words, w))),
    );
  };
  const sides = h("span.favours", {}, h("span", {}, "← ", className(model, pair[0])), h("span", {}, className(model, pair[1]), " →"));
  const heads = models.map(({ name, colour }) => h("span.model-name", { style: `--colour:${colour}` }, name));
  const head = h("div.term.heads", {}, h("b", {}, words.head_terms), sides, heads);
  return h("div.terms", { style: `--models:${models.length}` }, head, rows.map(row), h("p.caption", {}, model.terms.scales));
}

SENTENCES.term = ({ model, words }, line, { term: t }) => {
  const term = model.terms?.rows[t];
  if (!term) return words.hint;
  const weights = termWeights(model, term).map((w, m) => fill(words.weight_in, { w: bold(plainly(words, w)), model: model.terms.models[m].name }));
  const listed = weights.reduce((first, second) => fill(words.listed, { first, second }));
  return paragraph(words, fill(words.term_is, { term: bold(term.label), weights: listed }), words.two_ways_to_fit);
};

// Each class's own w and b

FIGURES.classes = (figure) => {
  const { model, words, pair } = figure;
  const sides = (cells) => pair.map((k) => h("div.of-class", {}, cells(k)));
  const symbol = (letter) => h("b.value", {}, letter, h("sub", {}, "k"));
  const heads = sides((k) => [classPicker(figure, pair.indexOf(k)), symbol("w"), h("b.value", {}, fill(words.part_of, { b: ["b", h("sub", {}, "k")] }))]);
  const value = (target, x) => pointedNumber(figure, "span.value", target, inColumn(words, x));
  const prior = sides((k) => [h("span.quiet", {}, model.uses_prior && `log ${number(classPrior(model)[k], 3)}`), h("span"), value({ part: "prior", k }, logPrior(model)[k])]);
  const shown = model.classes.length > MAX_PRIOR_CLASSES ? pair : range(model.classes.length);
  const lines = model.lines.filter((line) => line.kind !== "sum");
  const others = (k) => sum(Object.values(model.bias).map((line) => LOG_LIKELIHOOD.sum(model, line, k)));
  return h(
    "div.class-weights",
    { style: countSizes(figure) },
    topBar(figure),
    model.texts.map((text) => textBox(figure, text)),
    h("div.by-class.heads", {}, h("b.name", {}, model.query_title), heads),
    h("div.by-class", {}, h("div.prior-stage", {}, priorName(figure), priorBar(figure, shown)), prior),
    lines.map((line) => h("div.by-class", { class: figure.target?.line === line.id && "pointed" }, queryControl(figure, line), sides((k) => weightCells(figure, line, k)))),
    pair.some(others) && h("div.by-class", {}, h("span.name", {}, words.other_features), sides((k) => [h("span"), h("span"), h("span.value", {}, inColumn(words, others(k)))])),
    h("div.by-class.totals", {}, h("b.name", {}, words.in_all), sides((k) => pointedNumber(figure, "b.value.whole", { part: "bias", k }, "b", h("sub", {}, "k"), ` = ${inColumn(words, classBias(model, k))}`))),
    explanation(figure),
  );
};

FIGURES.classes.opening = ({ model, pair }) => {
  const line = model.lines.find(hasWeight);
  return line ? { part: "weight", line: line.id, k: pair[1] } : { part: "bias", k: pair[1] };
};

const hasWeight = (line) => line.kind !== "sum" && line.scores && (line.kind !== "levels" || isBinary(line) || levelOf(line) >= 0);

function weightCells(figure, line, k) {
  const { model, words } = figure;
  const target = { part: "weight", line: line.id, k };
  const estimate = () => (line.kind === "gaussian" ? `μ = ${number(line.mean[k])}, σ = ${number(line.sd[k], 3)}` : `λ = ${number(poissonRate(model, line, k), 3)}`);
  const counted = line.levels ? countedCell(figure, line, k, isBinary(line) ? 1 : levelInView(line)) : h("span.tinted", { style: inColour(model, k) }, estimate());
  if (!hasWeight(line)) return counted;
  const square = hasSquare(line) && h("small", {}, `x²: ${plainly(words, squareWeight(line, k), 2)}`);
  return [
    counted,
    pointedNumber(figure, "span.value", target, inColumn(words, classWeight(model, line, k)), square),
    pointedNumber(figure, "span.value", target, inColumn(words, biasPart(model, line, k))),
  ];
}

SENTENCES.weight = (figure, line, { k }) => {
  const { model, words } = figure;
  if (!hasWeight(line)) return words.hint;
  const weighted = (working) => (line.weight === 1 ? working : `${number(line.weight, 3)} × [${working}]`);
  const log = (level) => {
    const isReplaced = model.zero > 0 && smoothedCount(model, line, k, level).p === 0;
    return `log(${isReplaced ? exact(model.zero) : fraction(model, line, k, level)})`;
  };
  const fields = { feature: bold(line.name), name: className(model, k), w: bold(plainly(words, classWeight(model, line, k))), part: bold(plainly(words, biasPart(model, line, k))) };
  if (line.kind === "gaussian") return fill(words.gaussian_weight, { ...fields, working: weighted("μ / σ²"), at_zero: weighted("−μ² / (2σ²) − log(σ √(2π))") });
  if (line.kind === "poisson") return fill(words.poisson_weight, { ...fields, working: weighted("log λ"), at_zero: weighted("−λ") });
  if (isBinary(line)) {
    return paragraph(words, meaningOfX(words, line), fill(words.binary_weight, { ...fields, working: weighted(`${log(1)} − ${log(0)}`), at_zero: weighted(log(0)) }));
  }
  return fill(words.plain_weight, { ...fields, working: weighted((line.sign < 0 ? "−" : "") + log(levelInView(line))) });
};

SENTENCES.bias = ({ model, words, pair: [j, k] }, line, target) => {
  const [own, between] = [classBias(model, target.k), classBias(model, k) - classBias(model, j)].map((b) => bold(plainly(words, b, 4)));
  return fill(words.bias_is, { name: className(model, target.k), own, b: between, j: className(model, j), k: className(model, k) });
};
