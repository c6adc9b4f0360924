// One table of counts. Its rows drop onto the imaginary ones, while the posterior sharpens.
//
// `model.belief` has a pile for each value, or for one value and all the others, and what the piles hold after each step.

const PLAY_TIME = 7000; // milliseconds for all the rows, unless they are few
const SLOWEST_DROP = 700;
const QUEUE_WIDTH = 20; // rows that wait side by side
const PILE_HEIGHT = 74; // per cent of the panel, under the queue
const MAX_TRAIL = 12; // earlier curves that stay in sight
const TRIANGLE_PIXELS = 420;
const TRIANGLE_BANDS = 7;
const PALE_BELOW = 20; // a density that stays under this is never drawn in full colour, so that a flat one looks flat

CHANGES.fed = { isExact: () => true, apply: (model, step) => (model.belief.fed = step ?? lastStep(model)) };

const lastStep = (model) => model.belief.rows.length - 1;
const stepInView = ({ model, memory }) => Math.min(memory.playing?.step ?? model.belief.fed, lastStep(model));

/** û = u + counts after a step, and the marginal Beta(a, b) of the value in view. */
function beliefAt(model, step) {
  const { piles, size, value } = model.belief;
  const u = piles.map((pile) => pile.own_u + pile.levels * model.alpha);
  const counts = model.belief.counts[step];
  const uHat = u.map((own, s) => own + counts[s]);
  const a = uHat[value];
  const b = sum(uHat.filter((_, s) => s !== value));
  const mean = posteriorMean(a, a + b, size);
  return { u, counts, uHat, a, b, mean, sd: Math.sqrt((mean * (1 - mean)) / (a + b + 1)) };
}

FIGURES.dirichlet = (figure) => {
  const { model, words } = figure;
  const step = stepInView(figure);
  const isTriangle = model.belief.piles.length === 3;
  const panel = (name, title, ...parts) => h(`div.panel.${name}`, {}, h("b", {}, title), parts);
  return [
    topBar(figure),
    h("p.told", { role: "status" }, paragraph(words, sum(beliefAt(model, step).u) > 0 && words.is_a_prior, beliefSentence(figure, step))),
    h(
      "div.learning",
      { style: inColour(model, model.belief.k) },
      panel("adding", words.head_piles, pilesChart(figure, step), transport(figure, step)),
      panel("believing", beliefTitle(figure, step), isTriangle ? triangleChart(figure, step) : betaChart(figure, step), beliefKey(figure, step)),
      panel("answering", words.head_alpha, alphaChart(figure)),
    ),
  ];
};

function beliefSentence({ model, words }, step) {
  const { belief } = model;
  const { u, counts, a, b, mean } = beliefAt(model, step);
  const [count, total] = [counts[belief.value], sum(counts)];
  const fields = { probability: belief.name, p: bold(number(mean)), count: exact(count), total: exact(total) };
  if (a + b === 0) return fill(words.nothing_counted, fields);
  if (total === 0) return fill(words.only_imaginary, { ...fields, ratio: `${exact(a)}/${exact(a + b)}` });
  const raw = fill(words.counting_says, { ...fields, count: bold(fields.count), total: bold(fields.total), raw: number(count / total) });
  const ratio = `(${exact(count)} + ${exact(u[belief.value])}) / (${exact(total)} + ${exact(sum(u))})`;
  return paragraph(words, raw, sum(u) > 0 ? fill(words.smoothing_says, { ...fields, ratio }) : words.nothing_added);
}

function beliefTitle({ model, words }, step) {
  const { uHat, a, b } = beliefAt(model, step);
  const name = uHat.length === 3 ? `Dir(${uHat.map(exact).join(", ")})` : `Beta(${exact(a)}, ${exact(b)})`;
  return fill(words.head_belief, { name });
}

// Playing

function feed(figure, step) {
  return { fed: step === lastStep(figure.model) && !figure.model.belief.opens_empty ? null : step };
}

/** While it plays the step is the figure's own, and where it stops is one step of the history. */
function play(figure) {
  const { memory, model } = figure;
  const playing = { step: stepInView(figure) % lastStep(model) };
  playing.timer = setInterval(() => {
    if (figure.memory.playing !== playing || !figure.isConnected) return clearInterval(playing.timer);
    playing.step += 1;
    playing.step >= lastStep(figure.model) ? stopAt(figure, lastStep(figure.model)) : figure.draw();
  }, Math.min(PLAY_TIME / lastStep(model), SLOWEST_DROP));
  memory.playing = playing;
  figure.draw();
}

function stopAt(figure, step) {
  figure.memory.playing = null;
  figure.change(feed(figure, step));
}

function transport(figure, step) {
  const { model, words, memory } = figure;
  const last = lastStep(model);
  if (last === 0) return h("div.transport", {}, h("small", {}, words.no_rows));
  const { rows } = model.belief;
  const seen = filled(words.rows_seen, { seen: exact(rows[step]), all: exact(rows[last]) });
  const oninput = ({ target }) => {
    memory.playing = null;
    figure.move(feed(figure, target.valueAsNumber));
  };
  const ends = { onchange: () => figure.releaseSoon(), onpointerup: () => figure.release() };
  return h(
    "div.transport",
    {},
    h("button.tool.main", { onclick: () => (memory.playing ? stopAt(figure, step) : play(figure)) }, memory.playing ? words.pause : words.play),
    h("button.tool", { onclick: () => stopAt(figure, (step + 1) % (last + 1)) }, step < last ? words.next_row : words.start_again),
    h("small", {}, seen),
    h("input", { type: "range", min: 0, max: last, value: step, "aria-label": words.rows_fed, "aria-valuetext": seen, oninput, ...ends }),
  );
}

// The piles

/** Each step is a brick, which waits in a queue until it drops onto the pile of its value. */
function pilesChart(figure, step) {
  const { model, words } = figure;
  const { piles, counts, k, value } = model.belief;
  const now = beliefAt(model, step);
  const unit = PILE_HEIGHT / Math.max(...beliefAt(model, lastStep(model)).uHat, 6);
  const box = (left, bottom, width, height) => `left:${left}%;bottom:${bottom}%;width:${width}%;height:${height}%`;
  const share = 100 / piles.length;
  const onPile = (s, below, amount) => box(share * (s + 0.2), below * unit, share * 0.6, amount * unit);
  const across = Math.min(Math.max(lastStep(model), 12), QUEUE_WIDTH);
  const inQueue = (i) => box((100 / across) * (i % across), 94 - 6 * Math.floor(i / across), 100 / across, 6);
  const bricks = range(lastStep(model)).flatMap((i) =>
    piles.map((_, s) => {
      const amount = counts[i + 1][s] - counts[i][s];
      const style = i < step ? onPile(s, now.u[s] + counts[i][s], amount) : inQueue(i);
      const look = [i >= step && "queued", amount * unit < 5 && "thin", piles.length === 2 && s !== value && "other"];
      return amount > 0 && h("i.brick", { style, class: look.filter(Boolean).join(" ") }, glyph(shapeOf(model, k)));
    }),
  );
  const imaginary = now.u.map((u, s) => h("i.brick.unreal", { style: onPile(s, 0, u), class: u === 0 && "none" }, u * unit >= 6 && words.imaginary));
  const labels = piles.map((pile, s) =>
    h(
      "div",
      {},
      h("span.feature", { title: pile.name }, pile.name),
      h("span", {}, h("span.quiet", {}, exact(now.u[s])), " + ", h("span.tinted", {}, exact(now.counts[s])), " = ", bold(exact(now.uHat[s]))),
    ),
  );
  return [h("div.piles", { "aria-hidden": "true" }, imaginary, bricks), h("div.pile-labels", {}, labels)];
}

// The posterior of one probability

/** Beta(a, b) from 0 to `top`, with more points where its mass lies. There is none if a or b is 0. */
function betaPoints({ a, b, mean, sd }, top) {
  if (!(a > 0 && b > 0)) return [];
  const places = [...range(121).map((i) => (top * i) / 120), ...range(61).map((i) => mean + (sd * (i - 30)) / 7)];
  const inside = places.filter((x) => x >= 0 && x <= top).sort((x, y) => x - y);
  return inside.map((x) => [x, betaDensity(a, b, clamp(x, 1e-12, 1 - 1e-12))]);
}

/** An unbounded density is cut off, at the height of a bell curve that is as narrow. */
function betaPeak(beta, top) {
  const heights = betaPoints(beta, top).map(([, y]) => y);
  return heights.length ? Math.min(Math.max(...heights), Math.max(1 / beta.sd, 4 / top)) : 0;
}

function betaChart(figure, step) {
  const { model, words } = figure;
  const { k, value } = model.belief;
  const [prior, now, final] = [0, step, lastStep(model)].map((i) => beliefAt(model, i));
  const rawOf = ({ counts }) => (sum(counts) > 0 ? counts[value] / sum(counts) : null);
  // A rare value is magnified.
  const reach = Math.max(...[now, final].map((beta) => Math.max(beta.mean + 5 * beta.sd, 1.15 * rawOf(beta))));
  const top = reach > 0 && reach < 0.2 ? reach : 1;
  const own = betaPeak(now, top);
  const peak = 1.05 * Math.max(own, Math.min(betaPeak(final, top), 8 * own), 2 / top);
  const scaled = (beta) => betaPoints(beta, top).map(([x, y]) => [x / top, y / peak]);
  const outline = (selector, beta) => beta.a > 0 && beta.b > 0 && h(selector, { d: polyline(scaled(beta).map(([x, y]) => [100 * x, 100 - 96 * Math.min(y, 3)])) });
  const trail = range(step).slice(1).slice(-MAX_TRAIL).map((i) => outline("path.curve.trail", beliefAt(model, i)));
  const spike = now.a + now.b > 0 && h("path.curve.spike", { d: `M${clamp((100 * now.mean) / top, 0.4, 99.6)},100V0` });
  const curves = stretched("svg", {}, h("g", {}, trail), h("g", {}, outline("path.curve.before", prior)), own > 0 ? area(model, k, scaled(now)) : spike);
  const at = (x) => `left:${percent(clamp(x / top, 0, 1))}`;
  const raw = rawOf(now);
  const marks = [h("i.mean-line", { style: at(now.mean) }), h("i.marker.mean", { style: at(now.mean) }), raw !== null && h("i.marker.raw", { style: at(raw) })];
  const ticks = axisTicks({ labels: [], limits: [0, top] }, "left");
  return [h("div.beta", {}, curves, marks), h("div.across.ticks", {}, ticks), h("span.title", {}, model.belief.name)];
}

function beliefKey({ model, words }, step) {
  const { u, counts, uHat, a, b, mean } = beliefAt(model, step);
  const isTriangle = uHat.length === 3;
  const shares = (numbers) => numbers.map((x) => number(posteriorMean(x, sum(numbers), 3), 2)).join(", ");
  const raw = isTriangle ? shares(counts) : number(counts[model.belief.value] / sum(counts), 3);
  const entry = (selector, text) => h("li", {}, h(selector), h("span", {}, text));
  const hasDensity = isTriangle ? Math.min(...uHat) > 0 : a > 0 && b > 0;
  return h(
    "ul.key",
    {},
    entry("i.marker.mean", fill(words.key_mean, { p: bold(isTriangle ? shares(uHat) : number(mean, 3)) })),
    sum(counts) > 0 && entry("i.marker.raw", fill(words.key_raw, { p: raw })),
    !isTriangle && u.length > 1 && Math.min(...u) > 0 && entry("i.sample.before", words.key_prior),
    h("li.hint", {}, hasDensity ? (isTriangle ? words.about_triangle : paragraph(words, words.about_curve, words.about_beta)) : uHat.length > 1 ? words.no_curve : words.single_value),
  );
}

// The posterior of three probabilities

/** Dir(û) at θ. */
function dirichletDensity(uHat) {
  const constant = logGamma(sum(uHat)) - sum(uHat.map(logGamma));
  const [a, b, c] = uHat.map((own) => own - 1);
  return (x, y, z) => Math.exp(constant + a * Math.log(x) + b * Math.log(y) + c * Math.log(z));
}

function paintTriangle(canvas, colour, uHat) {
  const size = TRIANGLE_PIXELS;
  Object.assign(canvas, { width: size, height: size });
  if (Math.min(...uHat) <= 0) return;
  const density = dirichletDensity(uHat);
  const nearPeak = uHat.map((own) => Math.max(own - 1, 0.05));
  const peak = Math.max(PALE_BELOW, density(...nearPeak.map((own) => own / sum(nearPeak))));
  const rgb = [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
  const image = new ImageData(size, size);
  for (let row = 0; row < size; row++) {
    const z = 1 - (row + 0.5) / size;
    for (let column = Math.ceil((size * z) / 2); column < size * (1 - z / 2) - 1; column++) {
      const y = (column + 0.5) / size - z / 2;
      const band = Math.round(TRIANGLE_BANDS * Math.min(density(1 - y - z, y, z) / peak, 1) ** 0.45);
      const pixel = 4 * (row * size + column);
      image.data.set(rgb, pixel);
      image.data[pixel + 3] = (235 * band) / TRIANGLE_BANDS;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function triangleChart(figure, step) {
  const { model, memory } = figure;
  const { piles, k } = model.belief;
  const { uHat, counts } = beliefAt(model, step);
  const place = (numbers) => {
    const [, y, z] = numbers.map((own) => posteriorMean(own, sum(numbers), 3));
    return [100 * (y + z / 2), 100 - 100 * z];
  };
  const at = (numbers) => `left:${place(numbers)[0]}%;top:${place(numbers)[1]}%`;
  const key = String([uHat, model.classes[k].colour]);
  if (memory.triangle?.key !== key) memory.triangle = { key, node: h("canvas", { paint: (canvas) => paintTriangle(canvas, model.classes[k].colour, uHat) }) };
  const walk = polyline(range(step + 1).map((i) => place(beliefAt(model, i).uHat)));
  return h(
    "div.simplex",
    {},
    h(
      "div.triangle",
      {},
      memory.triangle.node,
      stretched("svg", {}, h("path.curve.edge", { d: "M0,100H100L50,0Z" }), h("path.curve.walk", { d: walk })),
      piles.map(({ name }, s) => h("b.corner", { class: `corner-${s}`, title: name }, name)),
      h("i.marker.mean", { style: at(uHat) }),
      sum(counts) > 0 && h("i.marker.raw", { style: at(counts) }),
    ),
  );
}

// The answer against α

const ALPHA_TICKS = [0, 0.1, 1, 10, 100];
const ALPHA_BEND = 0.03; // the axis is logarithmic from about here
const MAX_ALPHA_CURVES = 4;

/** Each α with every class's probability, leaving out those at which the answer is undefined. */
function answersAlongAlpha({ given, model, memory }) {
  if (model.along_alpha) return model.along_alpha;
  if (memory.along?.given !== given) {
    const alphas = [...new Set([...ALPHAS, given.alpha])].filter((alpha) => alpha || !model.needs_alpha).sort((a, b) => a - b);
    const solved = alphas.map((alpha) => [alpha, solve({ ...model, alpha })]);
    memory.along = { given, answers: solved.filter(([, found]) => !found.isUndefined).map(([alpha, found]) => [alpha, found.logProba.map(Math.exp)]) };
  }
  return memory.along.answers;
}

function alphaChart(figure) {
  const { model, words, solution } = figure;
  const answers = answersAlongAlpha(figure);
  if (!answers.length) return h("p.quiet", {}, words.never_defined);
  const top = Math.max(answers.at(-1)[0], 100);
  const place = (alpha) => Math.log1p(alpha / ALPHA_BEND) / Math.log1p(top / ALPHA_BEND);
  const highest = (k) => Math.max(...answers.map(([, proba]) => proba[k]));
  const shown = range(model.classes.length).sort((j, k) => highest(k) - highest(j)).slice(0, MAX_ALPHA_CURVES).sort((j, k) => j - k);
  const curves = shown.map((k) => h("path.curve", { style: inColour(model, k), d: polyline(answers.map(([alpha, proba]) => [100 * place(alpha), 100 - 100 * proba[k]])) }));
  const left = `left:${percent(place(model.alpha))}`;
  const hasAnswer = !solution.isUndefined && !figure.isWaiting;
  const dots = shown.map((k) => glyph(shapeOf(model, k), { style: `${inColour(model, k)};${left};top:${percent(1 - Math.exp(solution.logProba[k]))}` }));
  const stops = ALPHAS.filter((alpha) => alpha || !model.needs_alpha);
  const at = (x) => ({ alpha: stops[nearest(stops.map(place), x)] });
  // The keyboard has the slider.
  const dragging = model.alpha_is !== "tuned" && figure.canChange({ alpha: 1 }) ? { ...draggable(figure, { at }), tabindex: null, class: "movable" } : {};
  const ticks = (side, values, share) => values.map((x) => h("span", { style: `${side}:${percent(share(x))}` }, number(x)));
  const isUndefinedAtZero = answers[0][0] > 0 && !model.needs_alpha;
  return [
    h(
      "div.plane",
      {},
      h("span.up.title", {}, words.probability),
      h("div.up.ticks", {}, ticks("bottom", [0, 0.5, 1], (p) => p)),
      h("div.field.track", dragging, stretched("svg", {}, curves), h("i.mean-line", { style: left }), h("div.dots-on-curves", {}, hasAnswer && dots)),
      h("div.across.ticks", {}, ticks("left", ALPHA_TICKS, place)),
      h("span.across.title", {}, "α"),
    ),
    h("div.classes", {}, shown.map((k) => classLabel(model, k))),
    isUndefinedAtZero && h("small", {}, words.undefined_at_zero),
  ];
}

// The whole table

/** A line for each value, and in each class a bar of its imaginary rows and its counted ones. */
FIGURES.sums = (figure) => {
  const { model, words } = figure;
  const uOf = (line) => line.u ?? model.alpha;
  const longest = Math.max(...model.sums.map((line) => uOf(line) + Math.max(...Object.values(line.counts)))) || 1;
  const cell = (line, k) => {
    const [u, count] = [uOf(line), line.counts[k]];
    if (count === undefined) return h("td");
    const bar = h("span.stacked", {}, h("i", { style: `width:${percent(u / longest)}` }), h("i", { style: `width:${percent(count / longest)}` }));
    const working = h("span.added", {}, h("span.quiet", {}, exact(u)), " + ", h("span.tinted", {}, exact(count)), " = ", bold(exact(u + count)));
    return h("td", { style: inColour(model, k) }, h("div", {}, working, bar));
  };
  const lines = model.sums.map((line, i) =>
    h("tr", { class: line.feature !== model.sums[i - 1]?.feature && "first" }, h("th", { scope: "row" }, line.name), model.shown.map((k) => cell(line, k))),
  );
  const head = h("tr", {}, h("th", {}, words.sums), model.shown.map((k) => h("th", { scope: "col" }, classLabel(model, k))));
  return [topBar(figure), h("div.sums", { class: model.shown.length > 3 && "narrow" }, h("table", {}, h("thead", {}, head), h("tbody", {}, lines)))];
};
