// <nb-live> holds a model, changes it during a gesture, and draws one of FIGURES from it.
//
// A change is an object such as {alpha: 0.5}. In the app, finished changes also go to the server. Until it has
// acknowledged them they are laid over whatever it sends, so a slow answer never takes back a later gesture.

const FIGURES = {};
const SPARE_COLOURS = ["#A0522D", "#C2185B"]; // for the two classes of the sum, if they are past the ten that have their own
const KEY_PAUSE = 300; // milliseconds without a key press that end a gesture of the keyboard

const planeLines = (model) => model.plane?.axes.map((axis) => axis.line).filter(Boolean) ?? [];
const linesOf = (model, column) => [...model.lines, ...planeLines(model)].filter((line) => line.column === column);

/** What each kind of change does to a model, and whether the formulas can follow it exactly. */
const CHANGES = {
  alpha: {
    isExact: (model) => model.exact.alpha,
    apply(model, alpha) {
      model.alpha = alpha;
      if (model.plane) model.plane.alpha = alpha;
    },
  },
  prior: {
    isExact: (model) => model.exact.prior,
    apply(model, prior) {
      model.prior = prior;
      if (model.plane) model.plane.prior = prior;
    },
  },
  query: {
    isExact(model, cells) {
      const follows = (column, cell) => {
        const line = model.lines.find((other) => other.column === column);
        return line !== undefined && (line.kind !== "curve" || cell === null || line.places.includes(cell));
      };
      return model.exact.query && cells.every(([column, cell]) => follows(column, cell));
    },
    apply(model, cells) {
      for (const [column, cell] of cells) {
        for (const line of linesOf(model, column)) line.cell = cell;
        for (const text of model.texts) if (text.column === column) text.text = cell;
      }
    },
  },
  edit: {
    isExact: () => true,
    apply(model, { row, column, cell }) {
      const k = model.rows.classes[row];
      for (const line of linesOf(model, column)) {
        const level = levelOf(line, cell);
        if (level < 0 || !(line.rows[row] >= 0)) continue;
        line.counts[k][line.rows[row]] -= 1;
        line.counts[k][level] += 1;
        line.rows[row] = level;
      }
      for (const axis of model.plane?.axes ?? []) {
        if (axis.line?.column === column) axis.rows[row] = axis.asked.indexOf(cell);
      }
    },
  },
  pair: { isExact: () => true, apply: (model, pair) => (model.pair = pair) },
  page: { isExact: () => true, apply() {} },
};

class LiveFigure extends HTMLElement {
  send = null; // in the app, a function that is given the changes which the server has not acknowledged
  changes = []; // each with an id that grows with time
  gesture = null; // the change that is under way
  undoable = [];
  target = null; // what is pointed at
  memory = {}; // what a figure keeps from one drawing to the next

  connectedCallback() {
    if (this.dataset.figure && !this.given) this.show(JSON.parse(this.dataset.figure));
  }

  /** Take a model from the server or from a file. */
  show(given, acknowledged = 0) {
    if (!this.given) this.replaceChildren();
    const isNewTable = given.table !== this.given?.table;
    this.given = given;
    this.changes = this.changes.filter(({ id }) => id > acknowledged);
    if (isNewTable) Object.assign(this, { undoable: [], target: null, gesture: null, pair: null, memory: {} });
    this.refresh();
    if (isNewTable) this.point(FIGURES[given.figure].opening?.(this) ?? null);
  }

  get words() {
    return this.given.words;
  }

  get isServed() {
    return this.send !== null;
  }

  get isMoving() {
    return this.gesture !== null;
  }

  get pending() {
    return [...this.changes.map(({ change }) => change), ...(this.gesture ? [this.gesture] : [])];
  }

  /** Whether the numbers are out of date, until the server has fitted the model again. */
  get isWaiting() {
    return !this.pending.every((change) => this.isExact(change));
  }

  isExact(change) {
    return Object.entries(change).every(([kind, value]) => CHANGES[kind].isExact(this.given, value));
  }

  canChange(change) {
    return this.isServed || this.isExact(change);
  }

  /** Whether a line that the server drew is of a model that has changed since. */
  isOutdated({ follows }) {
    return this.pending.some((change) => follows.some((kind) => kind in change));
  }

  // Gestures

  move(change) {
    clearTimeout(this.pause);
    if (this.gesture && Object.keys(change)[0] !== Object.keys(this.gesture)[0]) this.release();
    const cells = change.query && this.gesture?.query && new Map([...this.gesture.query, ...change.query]);
    this.gesture = cells ? { query: [...cells] } : change;
    this.refresh();
  }

  /** End the gesture, which makes one step of the history. */
  release() {
    clearTimeout(this.pause);
    if (!this.gesture) return;
    this.changes.push({ id: Math.max(Date.now(), (this.changes.at(-1)?.id ?? 0) + 1), change: this.gesture });
    this.gesture = null;
    this.send?.(this.changes);
    this.refresh();
  }

  releaseSoon() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.release(), KEY_PAUSE);
  }

  /** A finger that goes on to scroll the page changes nothing. */
  cancel() {
    this.gesture = null;
    this.refresh();
  }

  change(change) {
    this.release();
    this.gesture = change;
    this.release();
  }

  edit({ change, undo }) {
    this.undoable.push(undo);
    this.change(change);
  }

  /** Back also takes an edit away, and then there is nothing to undo. */
  get canUndo() {
    const { row, column, cell } = this.undoable.at(-1)?.edit ?? {};
    return linesOf(this.model, column).some((line) => line.rows && line.rows[row] !== levelOf(line, cell));
  }

  undo() {
    this.change(this.undoable.pop());
  }

  // Pointing

  point(target) {
    if (this.isMoving || this.isPointing(target)) return;
    this.target = target;
    this.draw();
  }

  isPointing(target) {
    return JSON.stringify(target) === JSON.stringify(this.target);
  }

  /** Whether a row lights up: anywhere if it is pointed at, and otherwise in the line whose number it is behind. */
  isLit(row, line = null) {
    const { target, model } = this;
    if (target?.part === "start") return Boolean(line && model.linear && isSwitch(line) && line.rows[row] === line.absent);
    if (!target || (line && target.part !== "row" && "line" in target && target.line !== line.id)) return false;
    return isBehind(model, target, this.pair, row);
  }

  // Drawing

  refresh() {
    this.model = structuredClone({ ...this.given, words: null });
    for (const change of this.pending) {
      for (const [kind, value] of Object.entries(change)) CHANGES[kind].apply(this.model, value);
    }
    this.solution = solve(this.model);
    // The later class is on the right, so that the sum does not turn round when the winner changes.
    const leaders = this.solution.ranking.slice(0, 2).sort((j, k) => j - k);
    if (!this.isMoving || !this.pair) this.pair = this.model.pair ?? leaders;
    this.pair.forEach((k, side) => {
      if (this.model.classes[k].is_grey) this.model.classes[k].colour = SPARE_COLOURS[side];
    });
    this.draw();
    this.dispatchEvent(new CustomEvent("nb-change", { bubbles: true }));
  }

  draw() {
    const look = [this.isWaiting && "waiting", this.isServed && this.pending.length && "ahead"]; // of the server
    const figure = h("div.figure", { class: look.filter(Boolean).join(" "), lang: this.words.language }, FIGURES[this.given.figure](this));
    patch(this, [h("style", {}, STYLE), figure]);
  }
}
