// The desk's settings and its upkeep.

import { h } from "../../dom.js";
import { address } from "../../routing.js";
import { heading } from "../../widgets/layout.js";
import { assistantsTab } from "./assistants.js";
import { backupTab } from "./backup.js";
import { checksTab } from "./checks.js";
import { optionsTab } from "./form.js";
import { logTab } from "./log.js";

/** @type {Record<string, [string, (options: Options) => Child]>} */
const TABS = {
  "": ["Options", optionsTab],
  backup: ["Backup", backupTab],
  checks: ["Check-up", checksTab],
  log: ["Log", logTab],
  assistants: ["Assistants", assistantsTab],
};

/**
 * @param {Options} options
 * @param {string} [item]
 */
export function settingsView(options, item = "") {
  const chosen = Object.hasOwn(TABS, item) ? item : "";
  const link = (name) =>
    h("a.subview", { href: address("settings", name), "aria-current": name === chosen ? "page" : null }, TABS[name][0]);
  const tabs = h(".subviews", { role: "navigation", "aria-label": "Settings" }, Object.keys(TABS).map(link));
  return [heading("Settings"), tabs, TABS[chosen][1](options)];
}
