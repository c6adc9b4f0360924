// The one sentence that gives the arithmetic of whatever is pointed at.

const exact = (x) => number(x, 6);

function explanation(figure) {
  const { target, words } = figure;
  const line = figure.model.lines.find(({ id }) => id === target?.line);
  const isGone = !target || ("line" in target && !line);
  const text = figure.isWaiting ? words.waiting : isGone ? words.hint : SENTENCES[target.part](figure, line, target);
  const undo = figure.canUndo && h("button", { onclick: () => figure.undo() }, words.undo);
  return h("div.explanation", {}, h("p", { role: "status" }, text), undo);
}

/** Sentences in one paragraph. A false one is left out. */
const paragraph = (words, ...sentences) => sentences.filter(Boolean).reduce((first, second) => fill(words.sentences, { first, second }));

function whyLeftOut({ words }, line) {
  return fill(line.cell === null ? words.is_missing : words.is_unseen, { feature: bold(line.name), cell: String(line.cell) });
}

const SENTENCES = {
  prior({ model, words }, line, { k }) {
    const fields = { name: className(model, k), p: bold(number(classPrior(model)[k])) };
    if (model.prior) return fill(words.prior_set, fields);
    const [count, total] = [model.counts[k], sum(model.counts)];
    const added = [model.class_alpha, model.class_alpha * model.counts.length].map(exact);
    const ratio = model.class_alpha ? `(${exact(count)} + ${added[0]}) / (${exact(total)} + ${added[1]})` : `${exact(count)}/${exact(total)}`;
    return fill(words.prior_counted, { ...fields, count: bold(exact(count)), total: exact(total), ratio });
  },

  count(figure, line, { k, level }) {
    const { model, words } = figure;
    if (!line.levels?.[level]) return whyLeftOut(figure, line);
    const { count, total, u, uTotal, bottom, p } = smoothedCount(model, line, k, level);
    const fields = {
      count: bold(exact(count)),
      total: bold(exact(total)),
      name: className(model, k),
      feature: line.name,
      level: line.cuts ? `${line.name}: ${line.levels[level].name}` : `${line.name} = ${line.levels[level].name}`,
      given: line.given && `${line.given.column}: ${line.given.level}`,
    };
    let counted = total === model.counts[k] ? words.rows_have : words.rows_with_value;
    if (line.given) counted = words.rows_given;
    if (line.is_word) counted = level ? words.rows_with_word : words.rows_without_word;
    if (line.kind === "count") counted = line.sign < 0 ? words.counts_elsewhere : line.is_word ? words.words_are : words.counts_are;
    if (line.pooled[k]) counted = words.rows_pooled;
    const ratio = `(${exact(count)} + ${exact(u)}) / (${exact(total)} + ${exact(uTotal)})`;
    let smoothed = uTotal ? words.smoothed : words.unsmoothed;
    if (uTotal && line.size > MAX_IMAGINARY_DOTS && !line.own.levels) smoothed = words.smoothed_each;
    if (!bottom) smoothed = words.uniform;
    return paragraph(
      words,
      fill(counted, fields),
      fill(smoothed, { u: exact(u), size: exact(line.size), ratio: uTotal ? ratio : `${exact(count)}/${exact(total)}`, p: bold(number(p)) }),
      p === 0 && model.zero > 0 && fill(words.zero_replaced, { zero: exact(model.zero) }),
    );
  },

  posterior(figure, line, { level }) {
    const { model, words } = figure;
    if (!line.levels?.[level]) return whyLeftOut(figure, line);
    const counts = figure.pair.map((k) => smoothedCount(model, line, k, level));
    const [first, second] = counts.map(({ top, bottom }) => bold(`(${exact(top)}, ${exact(bottom - top)})`));
    const [j, k] = figure.pair.map((c) => className(model, c));
    const isImproper = counts.some(({ top, bottom }) => top === 0 || top === bottom);
    return paragraph(words, fill(words.posterior_counts, { first, second, j, k }), isImproper ? words.no_density : words.posterior_width);
  },

  density(figure, line, target) {
    const { model, words } = figure;
    if (line.cell === null) return whyLeftOut(figure, line);
    const sentences = ("k" in target ? [target.k] : figure.pair).map((k) => {
      const fields = { name: className(model, k), total: exact(line.totals[k]), x: number(line.cell, 6) };
      fields.p = bold(fromLog(LOG_LIKELIHOOD[line.kind](model, line, k, line.cell)));
      if (line.kind === "gaussian") return fill(words.gaussian, { ...fields, mean: number(line.mean[k]), sd: number(line.sd[k], 3) });
      if (line.kind === "curve") return fill(words.curve, fields);
      const rate = `(${exact(line.sums[k])} + ${exact(model.alpha)}) / ${fields.total} = ${number(poissonRate(model, line, k))}`;
      return fill(words.poisson, { ...fields, rate });
    });
    return paragraph(words, ...sentences);
  },

  start(figure) {
    const { model, words } = figure;
    const [j, k] = figure.pair;
    const odds = logOdds(model, j, k);
    const prior = classPrior(model);
    const ratio = model.uses_prior ? `log(${number(prior[k])} / ${number(prior[j])}) = ` : "";
    const fields = { prior: [ratio, bold(signed(words, odds.prior))], absent: bold(signed(words, sum(odds.absent))), b: bold(signed(words, odds.start)) };
    if (odds.isLinear) return fill(odds.absent.some(Boolean) ? words.b_parts : words.b_prior, fields);
    return paragraph(words, fill(words.start_prior, fields), odds.isInfinite && words.infinite_weight);
  },

  step(figure, line) {
    const { model, words } = figure;
    const [j, k] = figure.pair;
    if (!line.scores) return fill(words.no_step, { feature: bold(line.name) });
    if (isLeftOut(line)) return whyLeftOut(figure, line);
    const odds = logOdds(model, j, k);
    const i = model.lines.indexOf(line);
    const step = odds.steps[i];
    const fields = { feature: bold(line.name), step: bold(signed(words, step)), name: className(model, step < 0 ? j : k) };
    const effect = Number.isNaN(step) ? words.rules_out_both : Math.abs(step) === Infinity ? fill(words.rules_out, { name: className(model, step < 0 ? k : j) }) : Math.abs(step) > 1e-9 && fill(words.speaks_for, { ...fields, times: fromLog(Math.abs(step)) });
    if (line.kind === "sum") return paragraph(words, fill(line.is_rest ? words.rest_step : words.joint_step, fields), effect);
    const weight = line.weight === 1 ? "" : `${number(line.weight, 3)} × `;
    if (odds.isLinear && isSwitch(line)) {
      const [ofJ, ofK] = [j, k].map((c) => [1, 0].map((s) => number(smoothedCount(model, line, c, s).top, 5)).join("/"));
      const working = `${weight}${weight && "["}log(${ofK}) − log(${ofJ})${weight && "]"}`;
      return paragraph(words, fill(words.weight_step, { ...fields, working, w: signed(words, odds.weights[i]), x: String(levelOf(line)) }), effect);
    }
    const cell = line.kind === "count" ? line.sign : line.cell;
    const [pJ, pK] = [j, k].map((c) => fromLog(LOG_LIKELIHOOD[line.kind](model, line, c, cell)));
    const power = line.kind === "count" && line.sign * line.cell !== 1 ? `${number(line.sign * line.cell, 3)} × ` : "";
    return paragraph(words, fill(words.factor_step, { ...fields, working: `${weight}${power}log(${pK} / ${pJ})` }), effect);
  },

  sum(figure) {
    const { model, words } = figure;
    const [j, k] = figure.pair;
    const { total } = logOdds(model, j, k);
    if (Number.isNaN(total)) return words.rules_out_both;
    const fields = { sum: bold(signed(words, total)), j: className(model, j), k: className(model, k) };
    const working = `1 / (1 + exp(${signed(words, -total)})) = ${number(sigmoid(total))}`;
    return fill(model.classes.length > 2 ? words.sum_of_two : words.sum_is, { ...fields, working });
  },

  answer({ model, words, solution }) {
    const { joint, logProba, ranking, isUndefined } = solution;
    if (isUndefined) return words.all_ruled_out;
    const [best] = ranking;
    const fields = { product: fromLog(joint[best]), total: fromLog(joint[best] - logProba[best]) };
    return fill(words.answer_is, { ...fields, name: className(model, best), p: bold(chance(logProba, best)) });
  },

  row(figure, line, { row }) {
    const { model, words } = figure;
    if (row >= model.rows.numbers.length) return words.hint;
    const fields = { row: bold(exact(model.rows.numbers[row])), name: className(model, model.rows.classes[row]) };
    if (!line) return fill(words.row_is, fields);
    const counts = fill(words.row_counts, { ...fields, feature: line.name, cell: bold(cellName(figure, line, row)) });
    return paragraph(words, counts, line.editable && line.rows[row] >= 0 && words.click_to_change);
  },
};

/** Whether a row is one of those that the number which is pointed at came from. */
function isBehind(model, target, pair, row) {
  const k = model.rows.classes[row];
  const line = model.lines.find(({ id }) => id === target.line);
  if (target.part === "row") return row === target.row;
  if (!("k" in target ? [target.k] : pair).includes(k) !== (line?.sign === -1 && "k" in target)) return false;
  if (target.part === "prior") return true;
  if (!line?.rows) return false;
  return line.levels ? isCountedIn(line, row, target.level) : line.rows[row] !== null;
}
