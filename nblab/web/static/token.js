// Tells this browser from others where its cookie does not reach the server. It is "" if the site may store nothing.
function browserToken() {
  try {
    const random = crypto.getRandomValues(new Uint8Array(16));
    localStorage.nblab_visitor ??= [...random].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return localStorage.nblab_visitor;
  } catch {
    return "";
  }
}
