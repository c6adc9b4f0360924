// Writes an address into the browser's history. Streamlit follows it to another page as it follows Back and Forward.
export default function ({ data }) {
  const here = location.pathname.replace(/\/$/, "");
  const hasLeft = data.start && !here.endsWith(`/${data.start}`);
  if (window.lastAddress === data.id || hasLeft) return; // this runs again when the page is redrawn
  window.lastAddress = data.id;
  const base = data.start ? here.slice(0, -data.start.length) : `${here}/`;
  history[data.replace ? "replaceState" : "pushState"]({}, "", `${base}${data.page}?${data.query}`);
  if (data.page !== data.start) dispatchEvent(new PopStateEvent("popstate"));
}
