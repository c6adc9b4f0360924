// The prior, and every conditional: a row for each level or word, and a column for each class.
//
// `model.groups` has each feature's lines: one, or one for each word, or one for each level of its parent.

const MAX_LISTED_LEVELS = 36; // more get a search
const MAX_LEVEL_ROWS = 12; // of those, until the visitor asks for all
const MAX_ROOMY_CLASSES = 4; // with more, a cell has only its share and its probability

FIGURES.conditionals = (figure) => {
  const { model } = figure;
  const look = [model.shown.length > MAX_ROOMY_CLASSES && "crowded", !model.has_query && "no-query"];
  const firstEntries = model.groups.flatMap((group) => groupEntries(model, group).slice(0, MAX_LISTED_LEVELS));
  const letters = firstEntries.map((entry) => fractionLetters(model, entry));
  const heads = model.groups.length > 0 && h("div.entry.heads", {}, h("b", {}, figure.words.head_conditionals), model.shown.map((k) => classLabel(model, k)));
  return h(
    "div.conditionals",
    { class: look.filter(Boolean).join(" "), style: `--classes:${model.shown.length};--fraction:${Math.max(3, ...letters) * 0.95}ch` },
    model.has_query ? topBar(figure) : model.groups.length > 0 && h("div.top", {}, alphaSlider(figure)),
    model.has_prior && h("div.entry.prior-entry", {}, priorName(figure), h("div.all-classes", {}, priorBar(figure, model.shown))),
    model.pairs.map((pair, i) => pairTables(figure, pair, i)),
    heads,
    model.groups.map((group) => featureGroup(figure, group)),
    explanation(figure),
  );
};

/** It opens on the query's cell of a pair, or else on the row where the classes differ most. */
FIGURES.conditionals.opening = ({ model }) => {
  if (model.pairs.length > 0) return { part: "together", pair: 0, k: model.shown[0], cell: model.pairs[0].query.map((level) => Math.max(level, 0)) };
  const chances = ({ line, level }) => model.shown.map((k) => smoothedCount(model, line, k, level).p);
  const spread = (entry) => Math.max(...chances(entry)) - Math.min(...chances(entry));
  const listed = model.groups.map((group) => groupEntries(model, group)).filter((entries) => entries.length <= MAX_LISTED_LEVELS);
  const [entry] = listed.flat().sort((a, b) => spread(b) - spread(a));
  if (!entry) return model.has_prior && model.uses_prior ? { part: "prior", k: model.shown[0] } : null;
  const k = model.shown[chances(entry).indexOf(Math.max(...chances(entry)))];
  return { part: "count", line: entry.line.id, k, level: entry.level };
};

const lineOf = (model, id) => model.lines.find((line) => line.id === id);

/** A yes or no needs one row, since the other is 1 less it. */
function groupEntries(model, group) {
  const levelsOf = (line) => (isSwitch(line) ? [1] : range(line.levels?.length ?? 0));
  return group.lines.map((id) => lineOf(model, id)).flatMap((line) => levelsOf(line).map((level) => ({ line, level })));
}

function fractionLetters(model, { line, level }) {
  return Math.max(...model.shown.map((k) => shortFraction(model, line, k, level).length));
}

/** The fraction, unless it is too long to read. */
function shortFraction(model, line, k, level) {
  const text = fraction(model, line, k, level);
  return text.includes("/") ? text : "";
}

function featureGroup(figure, group) {
  const { model, words } = figure;
  const own = model.lines.find((line) => line.column === group.column);
  const text = model.texts.find(({ column }) => column === group.column);
  if (own?.places) return h("section.group", {}, curveEntry(figure, own));
  const entries = groupEntries(model, group);
  if (own && !group.parent && (isSwitch(own) || own.kind === "count")) {
    return h("section.group", {}, entryRow(figure, entries[0], featureName(figure, own)));
  }
  let name = h("b.feature", {}, group.name);
  if (model.has_query && text) name = textBox(figure, text);
  if (model.has_query && own && (own.cuts || isSwitch(own))) name = featureName(figure, own);
  const about = group.parent && h("small", {}, fill(words.given_parent, { parent: group.parent }));
  const [found, search] = searched(figure, group, entries);
  const rows = found.map((entry, i) => [
    entry.line.given && entry.line !== found[i - 1]?.line && givenHeading(figure, entry.line, own),
    entryRow(figure, entry, entryName(figure, entry, own)),
  ]);
  return h("section.group.levelled", {}, h("div.group-name", {}, name, about, search), rows, group.note && h("small", {}, group.note));
}

/** Whether a table of a tree is the one that the query's parent selects. */
const isInUse = (line, own) => !line.given || line.given.level === own?.given?.level;

function givenHeading({ model, words }, line, own) {
  const text = fill(words.given, { parent: line.given.column, level: line.given.level });
  return h("div.given-name", { class: !(model.has_query && isInUse(line, own)) && "quiet" }, text);
}

function featureName(figure, line) {
  if (figure.model.has_query) return queryControl(figure, { ...line, given: null });
  return h("div.name", {}, h("span.feature", { title: line.name }, isSwitch(line) ? `${line.name} = ${line.levels[1].name}` : line.name));
}

/** The commonest of many levels, or those that the search finds, and the controls that reach the others. */
function searched(figure, group, entries) {
  const { words, memory } = figure;
  if (entries.length <= MAX_LISTED_LEVELS || entries[0].line.is_word) return [entries, null];
  const key = `search ${group.column}`;
  const { text = "", isOpen = false } = memory[key] ?? {};
  const remember = (state) => {
    memory[key] = { text, isOpen, ...state };
    figure.draw();
  };
  const matches = entries.filter((entry) => entryLabel(entry).toLowerCase().includes(text.toLowerCase()));
  const rowsOf = ({ line, level }) => sum(line.counts.map((counts) => counts[level]));
  const asked = entries[0].line.given ? -1 : levelOf(entries[0].line);
  const commonest = matches.toSorted((a, b) => rowsOf(b) - rowsOf(a)).slice(0, MAX_LEVEL_ROWS);
  const box = h("input", { type: "search", value: text, placeholder: words.search_levels, "aria-label": words.search_levels, oninput: ({ target }) => remember({ text: target.value }) });
  const label = filled(isOpen ? words.show_commonest : words.show_all, { n: isOpen ? MAX_LEVEL_ROWS : matches.length });
  const more = matches.length > MAX_LEVEL_ROWS && h("button.link", { onclick: () => remember({ isOpen: !isOpen }) }, label);
  return [matches.filter((entry) => isOpen || entry.level === asked || commonest.includes(entry)), [box, more]];
}

function entryLabel({ line, level }) {
  const name = line.is_word ? line.name : line.levels[level].name;
  return line.given ? `${name} | ${line.given.column}: ${line.given.level}` : name;
}

/** A level of the query is marked, and a click on another asks about that one. */
function entryName(figure, entry, own) {
  const { line, level } = entry;
  const name = line.is_word ? line.name : line.levels[level].name;
  const isAsked = line.is_word && line.cell > 0 && figure.model.has_query;
  if (!own || isSwitch(own) || !isInUse(line, own) || !figure.model.has_query) return h("div.name.level-name", {}, h(isAsked ? "b" : "span", {}, name));
  const isChosen = levelOf(own) === levelOf(own, line.levels[level].cell);
  const change = asking(own, isChosen ? null : line.levels[level].cell);
  const button = h("button", { "aria-pressed": String(isChosen), disabled: !figure.canChange(change), onclick: () => figure.change(change) }, name);
  return h("div.name.level-name.chips", {}, button);
}

function entryRow(figure, { line, level }, name) {
  const isPointed = figure.target?.line === line.id && figure.target.level === level;
  return h("div.entry", { class: isPointed && "pointed" }, name, figure.model.shown.map((k) => conditionalCell(figure, line, k, level)));
}

/** One class's rows, the imaginary ones, and the probability that they make. */
function conditionalCell(figure, line, k, level) {
  const { model } = figure;
  const target = { part: "count", line: line.id, k, level };
  const hasDots = model.rows.are_all && model.shown.length <= MAX_ROOMY_CLASSES && !line.pooled[k] && line.kind !== "count";
  const rows = hasDots ? [rowDots(figure, line, k, level), imaginaryDots(model, line, level)] : shareBar(model, line, k, level);
  const { p } = smoothedCount(model, line, k, level);
  return h(
    "div.counted",
    { style: inColour(model, k), class: figure.isPointing(target) && "pointed", onpointerenter: () => figure.point(target) },
    h("div.rows", { style: hasDots && `--dots:${Math.max(...model.counts) + MAX_IMAGINARY_DOTS}` }, rows),
    h("span.worked", pointable(figure, target), h("span.fraction.quiet", {}, shortFraction(model, line, k, level)), h("span.p", {}, probability(p))),
    hasDots && h("span.beside-dots", {}, shareBar(model, line, k, level)),
  );
}

/** It reads 0 or 1 only if it is exactly that. */
function probability(p) {
  if (p > 0.9995 && p < 1) return "> 0.999";
  return p < 0.01 || p === 1 ? number(p, 2) : p.toFixed(3);
}

/** A bar as long as the probability, whose grey end is the imaginary rows. Many small ones are measured against the largest. */
function shareBar(model, line, k, level) {
  const { top, u, p } = smoothedCount(model, line, k, level);
  const inBag = "bag" in line ? model.lines.filter((other) => other.bag === line.bag) : [];
  const chances = inBag.flatMap((other) => model.shown.map((c) => smoothedCount(model, other, c, levelInView(other)).p));
  if (line.is_magnified) chances.push(...model.shown.map((c) => smoothedCount(model, line, c, line.counts[c].indexOf(Math.max(...line.counts[c]))).p));
  const style = `width:${percent(p / (Math.max(0, ...chances) || 1))};--real:${percent(top > 0 ? 1 - u / top : 0)}`;
  return h("span.strip", { class: chances.length > 0 && "bare" }, p > 0 && h("i.full", { style }));
}

/** Each class's curve over its rows, and what it was made from. */
function curveEntry(figure, line) {
  const { model, words } = figure;
  const estimate = (k) => {
    if (line.kind === "gaussian") return filled(words.mean_and_sd, { mean: number(line.mean[k]), sd: number(line.sd[k], 3) });
    if (line.kind === "poisson") return filled(words.rate, { rate: number(poissonRate(model, line, k), 3) });
    return filled(words.values, { n: exact(line.totals[k]) });
  };
  const estimates = model.shown.map((k) => h("span.fitted.tinted", pointable(figure, { part: "density", line: line.id, k }, { style: inColour(model, k) }), estimate(k)));
  return h("div.entry.curved", {}, featureName(figure, line), h("div.all-classes", {}, densityCurves(figure, line, model.shown)), estimates);
}

// Pairs

/** In each class, how much more often two values occur together than they would if they were independent. */
function pairTables(figure, pair, i) {
  const { model, words } = figure;
  const table = (k) => {
    const cell = (a, b) => {
      const log = pair.logs[k][a][b];
      const look = [log < 0 && "rarer", model.has_query && a === pair.query[0] && b === pair.query[1] && "asked"];
      const attributes = { class: look.filter(Boolean).join(" "), style: `--strength:${percent(Math.min(Math.abs(log) / 1.5, 1) * 0.6)}` };
      return h("td", pointable(figure, { part: "together", pair: i, k, cell: [a, b] }, attributes), fromLog(log, 2));
    };
    const head = h("tr", {}, h("th", {}, `${pair.columns[0]} ↓ ${pair.columns[1]} →`), pair.levels[1].map((name) => h("th", {}, name)));
    const rows = pair.levels[0].map((name, a) => h("tr", {}, h("th", {}, name), pair.levels[1].map((_, b) => cell(a, b))));
    return h("div.pair-table", { style: inColour(model, k) }, classLabel(model, k), h("table", {}, h("tbody", {}, head, rows)));
  };
  const [first, second] = pair.columns.map(bold);
  const about = paragraph(words, fill(words.pair_about, { first, second }), pair.note);
  return h("section.group", {}, h("p", {}, about), h("div.pair-tables", {}, model.shown.map(table)));
}

SENTENCES.together = ({ model, words }, line, { pair: i, k, cell: [a, b] }) => {
  const pair = model.pairs[i];
  if (pair?.logs[k][a]?.[b] === undefined) return words.hint;
  const [first, second] = [a, b].map((level, side) => `${pair.columns[side]}: ${pair.levels[side][level]}`);
  const fields = { first, second, name: className(model, k), count: bold(exact(pair.counts[k][a][b])), expected: number(pair.expected[k][a][b], 3) };
  const weighted = pair.weight !== 1 && fill(words.pair_weight, { weight: number(pair.weight, 3) });
  return paragraph(words, fill(words.pair_cell, { ...fields, ratio: bold(fromLog(pair.logs[k][a][b], 2)) }), weighted);
};
