// The frame: navigation, the daemon's state, the theme and the keys.

import { desk, readStatus } from "./api.js";
import { all, byId, fill, h, message } from "./dom.js";
import { number } from "./format.js";
import { icon } from "./icons.js";
import { listen, live } from "./live.js";
import { progress } from "./progress.js";
import { current } from "./routing.js";
import { signIn } from "./session.js";
import { acceptDrops, addButton, leaveView } from "./uploads.js";
import { closeSource } from "./viewer.js";
import { decisionsView } from "./views/decisions/index.js";
import { deskView } from "./views/desk.js";
import { healthView } from "./views/health/index.js";
import { jobsView } from "./views/jobs/index.js";
import { libraryView } from "./views/library/index.js";
import { runsView } from "./views/runs/index.js";
import { searchView } from "./views/search/index.js";
import { settingsView } from "./views/settings/index.js";
import { iconButton } from "./widgets/controls.js";
import { empty } from "./widgets/layout.js";

/** @type {Record<string, [string, (options: Options, item: string | undefined) => Child]>} */
const VIEWS = {
  search: ["Search", searchView],
  library: ["Library", libraryView],
  desk: ["Desk", deskView],
  decisions: ["Decisions", decisionsView],
  health: ["Health", healthView],
  jobs: ["Jobs", jobsView],
  runs: ["Literature", runsView],
  settings: ["Settings", settingsView],
};
const THEMES = { auto: "as the system", light: "light", dark: "dark" };
const [main, nav, foot, banner] = ["view", "nav", "foot", "banner"].map(byId);

function route() {
  const { view: named, item, options } = current();
  const name = Object.hasOwn(VIEWS, named) ? named : "search";
  const [title, view] = VIEWS[name];
  closeSource();
  for (const dialog of document.querySelectorAll("dialog")) if (dialog.matches(".modal")) dialog.close();
  leaveView();
  document.title = `${title} – dropdesk`;
  for (const link of all(document, ".view-link")) link.ariaCurrent = link.dataset.view === name ? "page" : null;
  fill(main, view(options, item));
  scrollTo(0, 0);
  (all(main, "[autofocus]")[0] ?? main).focus({ preventScroll: true });
}

/** @returns {[Tone, string]} */
function state({ status, error }) {
  if (error || !status) return ["bad", "Not connected"];
  const doing = progress(status);
  if (doing) return ["info", doing.short];
  return status.paused ? ["warn", "Paused"] : ["good", "Up to date"];
}

function themeButton() {
  const theme = document.documentElement.dataset.theme ?? "auto";
  const names = Object.keys(THEMES);
  const shown = names.includes(theme) ? theme : "auto";
  function onclick({ currentTarget }) {
    const next = names[(names.indexOf(shown) + 1) % names.length];
    document.documentElement.dataset.theme = next;
    const successor = themeButton();
    currentTarget.replaceWith(successor);
    successor.focus();
    localStorage.setItem("theme", next);
  }
  return iconButton(shown, `Theme: ${THEMES[shown]}`, { onclick });
}

function drawFrame() {
  const failures = (count) => count > 0 && h("span.badge.bad", { title: `${number(count)} failed` }, number(count));
  const failed = live(async () => desk.status?.counts.failed, failures, h("span.count"));
  const link = (name) =>
    h(
      "a.row.view-link",
      { href: `#/${name}`, "data-view": name },
      icon(name),
      h("span", VIEWS[name][0]),
      name === "desk" && failed,
    );
  // A phone's bar has no room for the settings.
  const inBar = Object.keys(VIEWS).filter((name) => name !== "settings");
  fill(nav, inBar.map(link));
  const light = ([tone, words]) => [h(`span.dot.${tone}`), h("span", words)];
  const pulse = live(async () => state(desk), light, h("a.pulse.row.facts", { href: "#/desk" }));
  fill(
    foot,
    addButton(undefined, "Add files", "button.add"),
    link("settings"),
    h(".side-state.row.spread", pulse, themeButton()),
  );
  live(
    async () => headline(desk),
    (said) => said && h(`p.${said[0]}`, message(said[1])),
    banner,
  );
}

/** What holds up every view. */
function headline({ status, error }) {
  if (error) return ["bad", [error.message, error.hints.at(-1)].join(" ")];
  return status?.preparing_models.length ? ["info", progress(status)?.long ?? ""] : null;
}

function onKey(event) {
  const isTyping = event.target.matches("input, select, textarea");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || document.querySelector(":modal")) return;
  event.preventDefault();
  const box = document.getElementById("query");
  if (box instanceof HTMLInputElement) {
    box.focus();
    box.select();
  } else location.hash = "#/search";
}

function start() {
  drawFrame();
  route();
  acceptDrops();
  listen();
  byId("skip").addEventListener("click", () => main.focus());
  addEventListener("hashchange", route);
  addEventListener("keydown", onKey);
  document.addEventListener("visibilitychange", listen);
}

await signIn();
await readStatus();
if (desk.error?.type === "unauthorized") fill(main, empty("desk", desk.error.message, desk.error.hints[0]));
else start();
