// Before anything is drawn or fetched: the token leaves the address, and the chosen theme applies.
if (location.search) history.replaceState(null, "", location.pathname + location.hash);
try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "auto";
} catch {
  // Storage is turned off, so the system's theme applies.
}
