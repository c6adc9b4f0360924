// Naive Bayes from its counts. nbcore/inspection/closed_form.py describes a model's lines, and is the source of truth.

const TIE = 1e-9; // log posteriors closer than this differ by rounding alone

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const range = (n) => Array.from({ length: n }, (_, i) => i);
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** power × log, where 0 × log 0 is 0. JSON has no −∞, so null stands for it. */
const times = (power, log) => (power === 0 ? 0 : power * (log ?? -Infinity));

/** Stirling's series, after Γ(x) = Γ(x + 1) / x has moved x to where it is exact. */
function logGamma(x) {
  if (x < 12) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

function betaDensity(a, b, p) {
  const constant = logGamma(a + b) - logGamma(a) - logGamma(b);
  return Math.exp(constant + times(a - 1, Math.log(p)) + times(b - 1, Math.log(1 - p)));
}

/** p(k) = (n_k + class α) / (N + K class α), or the visitor's own. */
function classPrior(model) {
  const shares = model.prior ?? model.counts.map((count) => count + model.class_alpha);
  const total = sum(shares);
  return shares.map((share) => share / total);
}

/** (count + u) / (total + Σu). An empty table is uniform, which is its limit as u → 0. */
const posteriorMean = (top, bottom, size) => (bottom > 0 ? top / bottom : 1 / size);

/** One level's probability in class k, with the numbers that it is made of. */
function smoothedCount(model, line, k, level) {
  const count = line.counts[k][level];
  const total = line.totals[k];
  const u = line.levels[level].u ?? model.alpha;
  const uTotal = line.own.u + (line.size - line.own.levels) * model.alpha;
  const top = count + u;
  const bottom = total + uTotal;
  return { count, total, u, uTotal, top, bottom, p: posteriorMean(top, bottom, line.size) };
}

const logProbability = (model, p) => Math.log(p > 0 ? p : model.zero);

/** The level that a cell has; −1 if it is missing or was never seen. */
function levelOf(line, cell = line.cell) {
  if (line.cuts && cell !== null) return line.cuts.filter((cut) => cut < cell).length;
  return line.levels.findIndex((level) => level.cell === cell);
}

const poissonRate = (model, line, k) => (line.sums[k] + model.alpha) / line.totals[k];

function sumOfTerms(model, terms) {
  let total = 0;
  for (const [power, count, rows, size] of terms) {
    const p = posteriorMean(count + model.alpha, rows + size * model.alpha, size);
    total += times(power, size ? logProbability(model, p) : Math.log(p));
  }
  return total;
}

/** log p(cell | class k), for each kind of line. */
const LOG_LIKELIHOOD = {
  levels(model, line, k, cell) {
    const level = levelOf(line, cell);
    return level < 0 ? 0 : logProbability(model, smoothedCount(model, line, k, level).p);
  },
  count(model, line, k, cell) {
    return times(line.sign * cell, logProbability(model, smoothedCount(model, line, k, 0).p));
  },
  gaussian(model, line, k, cell) {
    const z = clamp((cell - line.mean[k]) / line.sd[k], -1e150, 1e150);
    return -(z ** 2) / 2 - Math.log(line.sd[k]) - Math.log(2 * Math.PI) / 2;
  },
  poisson(model, line, k, cell) {
    const rate = poissonRate(model, line, k);
    return times(cell, Math.log(rate)) - rate - logGamma(cell + 1);
  },
  curve(model, line, k, cell) {
    return line.logs[k][nearest(line.places, cell)];
  },
  sum(model, line, k) {
    return times(1, line.fixed[k]) + model.alpha * line.slope[k] + sumOfTerms(model, line.terms[k]);
  },
};

function nearest(places, x) {
  return places.reduce((best, place, i) => (Math.abs(place - x) < Math.abs(places[best] - x) ? i : best), 0);
}

/** Whether a line adds nothing, since its cell is missing or has a level that was never seen. */
function isLeftOut(line, cell = line.cell) {
  if (line.kind === "levels") return levelOf(line, cell) < 0;
  return line.kind !== "sum" && cell === null;
}

/** What a line adds to the log score of class k. */
function logFactor(model, line, k, cell = line.cell) {
  if (!line.scores || isLeftOut(line, cell)) return 0;
  return times(line.weight, LOG_LIKELIHOOD[line.kind](model, line, k, cell));
}

/** A line's part of b_k: what it says when all its features are absent. */
function logAbsent(model, line, k) {
  if (line.kind === "sum") return sumOfTerms(model, line.absent_terms[k]);
  return isSwitch(line) && !isLeftOut(line) ? logFactor(model, line, k, line.levels[line.absent].cell) : 0;
}

const isSwitch = (line) => line.kind === "levels" && line.absent !== null;

const logPrior = (model) => classPrior(model).map((p) => (model.uses_prior ? Math.log(p) : 0));

/** The posterior of the query, by log-sum-exp. If every class is ruled out, it is undefined. */
function solve(model) {
  const joint = logPrior(model).map((log, k) => log + sum(model.lines.map((line) => logFactor(model, line, k))));
  const top = Math.max(...joint);
  const logTotal = Math.log(sum(joint.map((log) => Math.exp(log - top))));
  const isUndefined = top === -Infinity;
  const logProba = isUndefined ? classPrior(model).map(Math.log) : joint.map((log) => log - top - logTotal);
  const best = Math.max(...logProba);
  const leaders = range(joint.length).filter((k) => logProba[k] >= best - TIE);
  const others = range(joint.length).filter((k) => k !== leaders[0]);
  others.sort((j, k) => logProba[k] - logProba[j] || 0);
  return { joint, logProba, isUndefined, isTie: leaders.length > 1, ranking: [leaders[0], ...others] };
}

/**
 * The log-odds of class k against class j, as a start and a step for each line.
 * As b + w · x, what the features say when absent is moved into the start. With an infinite weight that would be ∞ − ∞,
 * so the start is then the prior and each step is a whole factor.
 */
function logOdds(model, j, k, wantsLinear = model.linear) {
  const between = (log) => log(k) - log(j);
  const logs = logPrior(model);
  const prior = between((c) => logs[c]);
  const factors = model.lines.map((line) => between((c) => logFactor(model, line, c)));
  const absent = model.lines.map((line) => between((c) => logAbsent(model, line, c)));
  const weights = model.lines.map((line, i) => {
    const hasWeight = isSwitch(line) || line.kind === "count";
    const one = isSwitch(line) ? line.levels[1].cell : 1;
    return hasWeight ? between((c) => logFactor(model, line, c, one)) - absent[i] : null;
  });
  const isFinite = [...absent, ...weights.map((w, i) => (isSwitch(model.lines[i]) ? w : 0))].every(Number.isFinite);
  const isLinear = wantsLinear && isFinite;
  const start = isLinear ? prior + sum(absent) : prior;
  const steps = isLinear ? factors.map((factor, i) => factor - absent[i]) : factors;
  return { isLinear, isInfinite: wantsLinear && !isFinite, prior, absent, weights, start, steps, total: start + sum(steps) };
}
