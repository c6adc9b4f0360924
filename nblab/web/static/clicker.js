// A button's shortcut is ignored while a control has the focus, but a presenter's clicker must always turn the step.
const BUTTONS = { PageDown: "forward", PageUp: "backward" };

export default function () {
  function onKey(event) {
    const inControl = event.target.matches("input:not([aria-expanded=true])");
    if (!inControl || !(event.key in BUTTONS)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    event.target.blur(); // which sends what was just typed
    document.querySelector(`[class*="st-key-button-${BUTTONS[event.key]}-"] button`)?.click();
  }
  const stop = new AbortController();
  window.clicker?.abort(); // this runs again when the page is redrawn
  window.clicker = stop;
  addEventListener("keydown", onKey, { capture: true, signal: stop.signal });
  return () => stop.abort();
}
