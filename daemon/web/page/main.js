// The frame: navigation, the daemon's state, the theme and the keys.

import { backlog, desk, readStatus } from "./api.js";
import { fill, h, message } from "./dom.js";
import { counted, number } from "./format.js";
import { icon } from "./icons.js";
import { listen, live } from "./live.js";
import { current } from "./routing.js";
import { signIn } from "./session.js";
import { acceptDrops, addButton, leaveView } from "./uploads.js";
import { closeSource } from "./viewer.js";
import { decisionsView } from "./views/decisions.js";
import { deskView } from "./views/desk.js";
import { healthView } from "./views/health.js";
import { jobsView } from "./views/jobs.js";
import { runsView } from "./views/runs.js";
import { searchView } from "./views/search.js";
import { iconButton } from "./widgets/controls.js";
import { empty } from "./widgets/layout.js";

const VIEWS = {
  search: ["Search", searchView],
  desk: ["Desk", deskView],
  decisions: ["Decisions", decisionsView],
  health: ["Health", healthView],
  jobs: ["Jobs", jobsView],
  runs: ["Literature", runsView],
};
const THEMES = { auto: "as the system", light: "light", dark: "dark" };
const [main, nav, foot, banner] = ["view", "nav", "foot", "banner"].map((id) => document.getElementById(id));

function route() {
  const { view: named, item, options } = current();
  const name = Object.hasOwn(VIEWS, named) ? named : "search";
  const [title, view] = VIEWS[name];
  closeSource();
  leaveView();
  document.title = `${title} – dropdesk`;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  fill(main, view(options, item));
  scrollTo(0, 0);
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
}

function state({ status, error }) {
  if (error || !status) return ["bad", "Not connected"];
  if (!status.daemon.ready) return ["info", "Starting"];
  if (status.paused) return ["warn", "Paused"];
  return backlog() ? ["info", `${counted(backlog(), "file")} to go`] : ["good", "Up to date"];
}

function themeButton() {
  const theme = document.documentElement.dataset.theme;
  const names = Object.keys(THEMES);
  const shown = names.includes(theme) ? theme : "auto";
  function onclick({ currentTarget }) {
    const next = (document.documentElement.dataset.theme = names[(names.indexOf(shown) + 1) % names.length]);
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
  const link = ([name, [title]]) =>
    h("a.row", { href: `#/${name}` }, icon(name), h("span", title), name === "desk" && failed);
  fill(nav, Object.entries(VIEWS).map(link));
  const light = ([tone, words]) => [h(`span.dot.${tone}`), h("span", words)];
  const pulse = live(async () => state(desk), light, h("a.pulse.row.facts", { href: "#/desk" }));
  fill(foot, addButton(undefined, "Add files", "button.add"), h(".side-state.row.spread", pulse, themeButton()));
  const trouble = async () => desk.error && [desk.error.message, desk.error.hints.at(-1)].join(" ");
  live(trouble, (words) => words && h("p", message(words)), banner);
}

function onKey(event) {
  const isTyping = event.target.matches("input, select, textarea");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || document.querySelector(":modal")) return;
  event.preventDefault();
  const box = document.getElementById("query");
  if (!box) location.hash = "#/search";
  box?.focus();
  box?.select();
}

function start() {
  drawFrame();
  route();
  acceptDrops();
  listen();
  document.getElementById("skip").addEventListener("click", () => main.focus());
  addEventListener("hashchange", route);
  addEventListener("keydown", onKey);
  document.addEventListener("visibilitychange", listen);
}

await signIn();
await readStatus();
if (desk.error?.type === "unauthorized") fill(main, empty("desk", desk.error.message, desk.error.hints[0]));
else start();
