// Asks for the lecturer's step every second, and sends this browser's answer. The server writes all the words.
const EVERY = 1000, PATIENCE = 8000; // milliseconds
const code = new URLSearchParams(location.search).get("code");
const part = (id) => document.getElementById(id);
const drawn = {};
let requests = 0, newest = 0;

async function ask(path, fields, method) {
  const number = ++requests;
  const address = `join/${path}?${new URLSearchParams({ code, ...fields })}`;
  const cancel = new AbortController();
  setTimeout(() => cancel.abort(), PATIENCE);
  const headers = { "x-nblab-visitor": browserToken() };
  const state = await (await fetch(address, { method, headers, signal: cancel.signal })).json();
  if (!state.problem && number > newest) {
    newest = number; // a slow reply must not undo a later one
    show(state);
  }
  return state.problem ?? "";
}

// Only what has changed is drawn again, so that typing is never interrupted.
function changed(name, value) {
  const before = drawn[name];
  return (drawn[name] = JSON.stringify(value ?? null)) !== before;
}

function show({ title, html = "", status = "", box, answer }) {
  if (changed("title", title)) {
    part("title").textContent = title;
    part("problem").textContent = "";
  }
  if (changed("words", html)) part("words").innerHTML = html;
  if (changed("status", status)) part("status").innerHTML = status;
  if (changed("box", box)) showBox(box, answer);
  [...part("options").children].forEach((button, place) => button.setAttribute("aria-pressed", place === answer));
}

function showBox(box, answer) {
  const buttons = (box?.options ?? []).map((option, place) =>
    Object.assign(document.createElement("button"), { textContent: option, onclick: () => send(box, place) }));
  part("options").replaceChildren(...buttons);
  const form = part("guess");
  form.hidden = !box || buttons.length > 0;
  if (form.hidden) return;
  part("hint").textContent = box.hint;
  part("send").textContent = box.send;
  form.answer.value = answer ?? "";
  form.onsubmit = (event) => {
    event.preventDefault();
    send(box, form.answer.value);
  };
}

async function send({ question }, answer) {
  const problem = part("problem");
  problem.textContent = await ask("answer", { question, answer }, "POST").catch(() => problem.dataset.unsent);
}

async function follow() {
  const problem = await ask("step").catch(() => null);
  part("offline").hidden = problem !== null;
  if (!problem) return setTimeout(follow, EVERY);
  show({ title: firstTitle });
  part("problem").textContent = problem;
  part("join").hidden = false;
}

const firstTitle = part("title").textContent;
if (code) follow();
else part("join").hidden = false;
