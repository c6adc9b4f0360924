// A link changes page as the browser's Back button does, so the visit and its uploads go on.
for (const link of document.querySelectorAll("nav.nb a")) {
  if (link.ariaCurrent === "page") link.closest("nav").scrollLeft = link.parentElement.offsetLeft + link.offsetLeft - 150;
  // Opened in another tab, it takes the choices along.
  link.onpointerdown = link.onfocus = () => {
    const choices = new URLSearchParams(location.search);
    if (link.ariaCurrent !== "page") choices.delete("view");
    link.search = choices;
  };
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.ariaCurrent === "page") return;
    history.pushState({}, "", link.pathname);
    dispatchEvent(new PopStateEvent("popstate"));
  };
}
