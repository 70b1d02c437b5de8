// Before anything is drawn, the chosen theme applies.
try {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "auto";
} catch {
  // Storage is turned off, so the system's theme applies.
}
