// A download button holds the file of the run that drew it, which knows nothing of what was typed since. So a click
// first asks for a new run, and is repeated on the button that this run draws. A button's key ends in the last request.
const BUTTON = /st-key-(download-\w+)-(\d+)/;
const SENDING = 200, PATIENCE = 10000; // milliseconds: for a control to send what was typed, and for its run
const held = (window.heldDownloads ??= { clicks: new Map(), typed: false, repeating: false });

function downloadAt(element) {
  const box = element.closest?.('[class*="st-key-download-"]');
  const [, name, request] = box?.className.match(BUTTON) ?? [];
  return name && { name, request: Number(request), box };
}

const isIdle = () => document.querySelector('[data-test-script-state="notRunning"]');

// The request waits until what was typed has been sent and drawn.
async function quiet() {
  const end = Date.now() + PATIENCE;
  for (let idle = 0; idle < 2 && Date.now() < end; idle = isIdle() ? idle + 1 : 0) {
    await new Promise((resolve) => setTimeout(resolve, SENDING));
  }
}

export default function ({ setStateValue }) {
  function onPress(event) {
    // The focus stays until the click, or else the page could be redrawn and the button move from under the pointer.
    if (downloadAt(event.target)) event.preventDefault();
    else if (isIdle()) held.clicks.clear(); // their buttons did not come back
  }

  function onClick(event) {
    const download = event.target.closest?.("button") && downloadAt(event.target);
    if (!download || held.repeating || (!held.typed && isIdle())) return;
    event.stopPropagation();
    document.activeElement?.blur();
    download.box.setAttribute("aria-busy", "true");
    const request = Date.now();
    held.clicks.set(download.name, request);
    held.typed = false;
    quiet().then(() => setStateValue("request", Date.now()));
  }

  function repeatClicks() {
    for (const [name, request] of held.clicks) {
      const buttons = document.querySelectorAll(`[class*="st-key-${name}-"] button`);
      const button = [...buttons].find((drawn) => downloadAt(drawn).request >= request && drawn.offsetParent);
      if (!button) continue;
      held.clicks.delete(name);
      downloadAt(button).box.removeAttribute("aria-busy");
      if (document.activeElement === document.body) button.focus({ preventScroll: true });
      held.repeating = true;
      button.click();
      held.repeating = false;
    }
  }

  held.stop?.(); // this runs again when the page is redrawn
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("mousedown", onPress, options);
  addEventListener("click", onClick, options);
  for (const edit of ["input", "paste", "keydown"]) addEventListener(edit, () => (held.typed = true), options);
  const redrawn = new MutationObserver(repeatClicks);
  redrawn.observe(document.body, { childList: true, subtree: true });
  held.stop = () => (listening.abort(), redrawn.disconnect());
}
