// A link changes page as the browser's Back button does, so the visit and its uploads go on.
if (!window.openPageWhenIdle) {
  const linkOf = (event) => event.target.closest?.("a.page");
  const openPage = (path) => {
    history.pushState({}, "", path);
    dispatchEvent(new PopStateEvent("popstate"));
  };
  window.openPageWhenIdle = (path) =>
    document.querySelector('[data-test-script-state="notRunning"]') ? openPage(path) : setTimeout(openPageWhenIdle, 30, path);
  // Opened in another tab, a link takes the choices along.
  for (const name of ["pointerdown", "focusin"]) {
    addEventListener(name, (event) => {
      const link = linkOf(event), choices = new URLSearchParams(location.search);
      if (link?.ariaCurrent !== "page") choices.delete("view");
      if (link) link.search = choices;
    });
  }
  addEventListener("click", (event) => {
    const link = linkOf(event);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    window.openedByKey = event.detail === 0;
    if (link.ariaCurrent !== "page") openPage(link.pathname);
  });
  // In a lesson a clicker always turns the step, though the control that was last touched would take its keys.
  const turn = (event) => {
    const key = { PageDown: "forward", PageUp: "backward" }[event.key];
    const button = key && document.querySelector(`.st-key-${key} button`);
    if (!button || !event.target.matches("input:not([aria-expanded=true])")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    button.click();
  };
  addEventListener("keydown", turn, true);
}
// The bar is drawn anew for each page.
for (const link of document.querySelectorAll('nav.nb [aria-current="page"]')) {
  link.closest("nav").scrollLeft = link.parentElement.offsetLeft + link.offsetLeft - 150;
  if (window.openedByKey) link.focus();
}
