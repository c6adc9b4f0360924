// Shows the screens that were recorded. Every sentence is in the recording, and a live figure gives the numbers that move.

const byId = (id) => document.getElementById(id);
const { scenes, store } = await unpack(byId("recording").textContent);
const forward = byId("forward");
const guesses = new Map(); // by step
const THEME = { axis: { gridColor: "#8883", domainColor: "#888", tickColor: "#888" }, font: "system-ui, sans-serif" };
const LETTER = 7; // in pixels, as are the next two
const AXIS = 110;
const LEGEND_LINE = 16;

let scene, position;
let charts = []; // those on the screen: { element, title, spec, frames, width, view, used }
let wordsShown = null;
let drawing = false;
let outdated = false;

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Steps. The address names the scene, so that Back and a reload keep the place.

const hashOf = ({ step, revealed }) => `#${step}${revealed ? "-answer" : ""}`;

function open() {
  scene = scenes.find((other) => hashOf(other) === location.hash) ?? scenes[0];
  position = 0;
  const following = scenes[scenes.indexOf(scene) + 1];
  forward.textContent = forward.dataset[!following ? "last" : following.revealed ? "reveal" : "next"];
  byId("back").disabled = scene === scenes[0];
  byId("title").textContent = scene.title;
  byId("controls").replaceChildren();
  showGuess();
  show();
  scrollTo(0, 0);
}

function goForward() {
  const following = scenes[scenes.indexOf(scene) + 1];
  location.assign(following ? hashOf(following) : forward.dataset.after);
}

function goBack() {
  const step = scene.revealed ? scene.step : Math.max(scene.step - 1, 1);
  location.assign(hashOf({ step }));
}

// Guesses

function showGuess() {
  const { question, step, revealed } = scene;
  const place = byId("guess");
  const guess = guesses.get(step) ?? "";
  place.replaceChildren();
  if (!question) return;
  if (revealed) {
    if (guess !== "") place.innerHTML = outcome(question, guess);
  } else if (question.options) {
    place.append(...question.options.map((name, k) => optionButton(name, k)));
  } else {
    const box = make("input", { type: "text", autocomplete: "off", placeholder: question.hint, value: guess });
    box.setAttribute("aria-label", question.hint);
    box.oninput = () => guesses.set(step, box.value);
    box.onkeydown = (event) => event.key === "Enter" && goForward();
    place.append(box);
  }
}

function optionButton(name, k) {
  const button = make("button", {}, name);
  button.setAttribute("aria-pressed", guesses.get(scene.step) === k);
  button.onclick = () => {
    guesses.set(scene.step, k);
    for (const other of byId("guess").children) other.setAttribute("aria-pressed", other === button);
  };
  return button;
}

function outcome(question, guess) {
  if (question.options) return question.outcomes[guess];
  const answer = read(question, guess);
  if (!(answer >= question.limits[0] && answer <= question.limits[1])) return question.unreadable;
  const isRight = question.ranges.some(([low, high]) => low <= answer && answer <= high);
  return question[isRight ? "right" : "wrong"].join(Number(answer.toPrecision(4)));
}

/** A decimal, a fraction or a percentage, in the question's unit. Anything else is NaN. */
function read({ isPercent }, guess) {
  const text = guess.normalize("NFKC").replace("−", "-").replace("⁄", "/").replace(/[,。]/g, ".");
  const [, top, bottom, percent] = text.match(/^\s*([^/%\s]+)\s*(?:\/\s*(\S+)|(%))?\s*$/) ?? [];
  if (percent) return top / (isPercent ? 1 : 100);
  return bottom ? (top / bottom) * (isPercent ? 100 : 1) : Number(top);
}

// The words follow a live figure for as long as they stay true.

function showWords() {
  const screen = store[scene.screens[position]];
  const figure = document.querySelector("nb-live");
  const kinds = figure?.given ? figure.changedKinds() : [];
  const followed = kinds.length && screen.following ? follow(screen.following, figure, kinds) : null;
  const html = followed ?? store[screen.script];
  if (html !== wordsShown) byId("script").innerHTML = wordsShown = html;
  byId("strayed").hidden = !(screen.strayed || (kinds.length && !followed));
  byId("guess").hidden = scene.revealed && kinds.length > 0;
  byId("undo").hidden = !kinds.length;
}

/** The script's HTML after these kinds of change, or null if it cannot be kept true. */
function follow({ passages, scripts }, figure, kinds) {
  const said = passages.map((passage) => followPassage(passage, figure, kinds.filter((kind) => !passage.pinned.includes(kind))));
  if (said.includes(null)) return null;
  const pieces = scripts[said.map(({ stands }) => (stands ? 0 : 1)).join("")];
  const written = ([passage, name]) => make("b", {}, said[passage].numbers[name].written).innerHTML;
  return pieces.map((piece, i) => (i % 2 ? written(piece.split(" ")) : piece)).join("");
}

function followPassage({ follows, unchanged, claims, hasOtherwise, numbers: recorded }, figure, kinds) {
  if (!kinds.every((kind) => follows.includes(kind))) return null;
  const numbers = {};
  for (const [name, { value, written, movedBy, model, where }] of Object.entries(recorded)) {
    const moving = kinds.filter((kind) => movedBy.includes(kind));
    if (!moving.length) numbers[name] = { value: Number(value), written };
    else numbers[name] = where && figure.measure(store[model], moving, where);
    if (!numbers[name]) return null;
  }
  const holds = ([left, sign, right]) => {
    const [a, b] = [left, right].map((side) => (Object.hasOwn(numbers, side) ? numbers[side].value : Number(side)));
    return { "<": a < b, ">": a > b, "=": a === b || Math.abs(a - b) < 1e-9 * Math.abs(a) }[sign];
  };
  const stands = !kinds.length || (!kinds.some((kind) => unchanged.includes(kind)) && claims.every(holds));
  return stands || hasOtherwise ? { stands, numbers } : null;
}

// Controls. One that stays is changed in place, so that a drag or the focus is not lost.

function showControls() {
  const toolbar = byId("controls");
  const controls = store[scene.controls[position]].filter(({ kind }) => kind !== "chart");
  const keys = controls.map(({ kind, label }) => `${kind} ${label}`);
  for (const element of [...toolbar.children]) if (!keys.includes(element.dataset.key)) element.remove();
  controls.forEach((control, i) => {
    if (toolbar.children[i]?.dataset.key !== keys[i]) {
      toolbar.insertBefore(newControl(control), toolbar.children[i] ?? null).dataset.key = keys[i];
    }
    wire(toolbar.children[i], control);
  });
  while (toolbar.children.length > controls.length) toolbar.lastChild.remove();
}

function newControl({ kind, label }) {
  if (kind === "button") return make("button", {}, label);
  if (kind === "select") return make("label", {}, label, make("select"));
  return make("label", {}, label, make("input", { type: "range", min: 0 }), make("output"));
}

function wire(element, { kind, names, to, at }) {
  if (kind === "button") {
    element.onclick = () => move(to);
    return;
  }
  const input = element.firstElementChild;
  if (kind === "select") input.replaceChildren(...names.map((name, i) => new Option(name, i)));
  else setSlider(input, names, at);
  input.value = at;
  input.oninput = () => move(to[input.value]);
}

function setSlider(input, names, at) {
  input.max = names.length - 1;
  input.setAttribute("aria-valuetext", names[at]);
  input.nextElementSibling.textContent = names[at];
}

function pick(title, key) {
  const chart = store[scene.controls[position]].find(({ kind, label }) => kind === "chart" && label === title);
  if (chart && Object.hasOwn(chart.to, key)) move(chart.to[key]);
}

function move(to) {
  position = to;
  show();
}

// The view

function show() {
  showControls();
  redraw();
}

// Moves that come while charts are being drawn are taken together afterwards.
async function redraw() {
  outdated = true;
  if (drawing) return;
  drawing = true;
  byId("view").setAttribute("aria-busy", true);
  try {
    while (outdated) {
      outdated = false;
      await draw(store[scene.screens[position]]);
    }
  } finally {
    drawing = false;
    byId("view").setAttribute("aria-busy", false);
  }
}

async function draw(screen) {
  const view = byId("view");
  view.style.minHeight = `${view.offsetHeight}px`; // or the page would jump while its charts are away
  view.innerHTML = screen.html.map((piece) => store[piece]).join("");
  view.querySelectorAll("nb-live").forEach((figure, i) => figure.show(store[screen.live[i]]));
  showWords();
  const earlier = charts;
  const places = [...view.querySelectorAll("figure")];
  charts = await Promise.all(places.map((place, i) => drawChart(place, screen.charts[i], earlier[i])));
  for (const chart of earlier) if (!charts.includes(chart)) chart.view.finalize();
  view.style.minHeight = "";
}

async function drawChart(place, { title, spec, frames }, earlier) {
  const width = place.clientWidth;
  const datasets = Object.fromEntries(Object.entries(frames).map(([name, frame]) => [name, rowsOf(store[frame])]));
  if (earlier?.spec === spec && earlier.title === title && earlier.width === width) {
    place.replaceWith(earlier.element);
    for (const name of earlier.used) if (frames[name] !== earlier.frames[name]) earlier.view.data(name, datasets[name]);
    earlier.frames = frames;
    await earlier.view.resize().runAsync();
    return earlier;
  }
  const whole = { ...structuredClone(store[spec]), datasets, width, description: title, background: "transparent" };
  whole.autosize = { type: "fit", contains: "padding" };
  const options = { actions: false, renderer: "svg", config: THEME, patch: stackLongLegends };
  const { view, vgSpec } = await vegaEmbed(place, whole, options);
  view.addEventListener("click", (_event, item) => pick(title, item?.datum?._key));
  const used = vgSpec.data.map(({ name }) => name).filter((name) => name in datasets);
  return { element: place, title, spec, frames, width, view, used };
}

// A legend is one line, which a phone would cut off.
function stackLongLegends(chart) {
  for (const legend of chart.legends ?? []) {
    const names = chart.scales.find(({ name }) => name === (legend.fill ?? legend.stroke))?.domain;
    if (!Array.isArray(names) || (names.join("").length + 4 * names.length) * LETTER < chart.width - AXIS) continue;
    legend.columns = 1;
    chart.height += LEGEND_LINE * (names.length - 1);
  }
  return chart;
}

function rowsOf(frame) {
  const columns = Object.entries(frame).map(([name, cells]) => [name, store[cells]]);
  const first = columns[0]?.[1] ?? [];
  return first.map((_, i) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[i]])));
}

forward.onclick = goForward;
byId("back").onclick = goBack;
byId("undo").onclick = redraw;
addEventListener("nb-change", showWords);
addEventListener("hashchange", open);
addEventListener("resize", () => charts.some(({ element, width }) => element.clientWidth !== width) && redraw());
addEventListener("keydown", (event) => {
  const turn = { PageDown: goForward, PageUp: goBack }[event.key];
  if (!turn) return;
  event.preventDefault();
  turn();
});
byId("unplayable").remove();
open();
