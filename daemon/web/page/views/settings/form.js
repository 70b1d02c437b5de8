// Every setting, as a form. Only what was changed here is written.

import { call } from "../../api.js";
import { fill, h, keyed, message } from "../../dom.js";
import { counted } from "../../format.js";
import { changed, live } from "../../live.js";
import { setAddress } from "../../routing.js";
import { GROUPS, SETTING_NAMES } from "../../setting-names.js";
import { action, filterBox, toast, whileBusy } from "../../widgets/controls.js";
import { actions, section } from "../../widgets/layout.js";
import { notice, problem } from "../../widgets/status.js";
import { settingRow } from "./setting.js";

const groupOf = (key) => key.replace(/\.?\w+$/, "");

/** @param {Options} options */
export function optionsTab(options) {
  /** @type {ReturnType<typeof settingRow>[]} */
  let rows = [];
  const [groups, trouble, tally] = [h(""), h(""), h("span", { role: "status" })];
  const nothing = h("p.muted.after", { hidden: true }, "No setting matches.");
  const box = filterBox("Find a setting", find, { "aria-label": "Find a setting", value: options.find ?? "" });
  const save = h("button.primary", "Save");
  const discard = action("button", {}, () => load().then(() => box.focus()), "Discard");
  const bar = h(".save-bar.card", { hidden: true }, trouble, h(".cluster.spread", tally, actions(discard, save)));
  const pending = () => rows.filter((row) => row.change() !== undefined);

  function showPending() {
    bar.hidden = !pending().length;
    fill(tally, `${counted(pending().length, "change")} to save`);
  }

  function find(words) {
    setAddress("settings", null, { find: words });
    const wanted = words.toLowerCase().split(/\s+/);
    for (const { setting, element } of rows) {
      const { key, meaning } = setting;
      const text = `${key} ${SETTING_NAMES[key]} ${GROUPS[groupOf(key)]} ${meaning}`.toLowerCase();
      element.hidden = !wanted.every((word) => text.includes(word));
    }
    nothing.hidden = rows.some((row) => !row.element.hidden);
  }

  function draw({ items, problem: fault }) {
    rows = items.map((setting) => settingRow(setting, showPending));
    const names = new Set([...Object.keys(GROUPS), ...items.map(({ key }) => groupOf(key))]);
    const group = (name) => {
      const own = rows.filter((row) => groupOf(row.setting.key) === name).map((row) => row.element);
      return section(GROUPS[name] ?? name, h("ul.card.items", own, name === "" && autostartRow()));
    };
    fill(groups, fault && faultNotice(fault), [...names].map(group));
    fill(trouble);
    if (groups.isConnected) find(box.value);
    showPending();
  }

  function faultNotice(fault) {
    async function mend() {
      draw(await call("settings_mend"));
      toast("The faulty lines are set aside.");
      box.focus();
      changed();
    }
    const effect = "They stay in the file as comments, and a setting that they name keeps the value shown here.";
    const button = action("button", {}, mend, "Set the faulty lines aside");
    return notice("bad", h("p", message(fault)), h("p.muted", effect), actions(button));
  }

  async function send() {
    const last = pending().at(-1)?.setting.key;
    const sending = call("settings_set", requestFor(pending()));
    changed(); // a model may have to be fetched first, which the banner then says
    draw(await sending);
    toast("Saved.");
    keyed(groups, last)?.focus({ preventScroll: true });
  }

  function onsubmit(event) {
    event.preventDefault();
    if (pending().length) whileBusy(save, send, (error) => fill(trouble, problem(error)));
  }

  /** A refusal links to its setting. Following that link would drop what has been typed. */
  function onclick(event) {
    const key = event.target.getAttribute("href")?.match(/^#\/settings\?find=(.*)/)?.[1];
    if (!key) return;
    event.preventDefault();
    box.value = "";
    find("");
    keyed(groups, rows.find(({ setting }) => setting.key.startsWith(key))?.setting.key)?.focus();
  }

  const load = () => call("settings").then(draw, (error) => fill(groups, problem(error)));
  load();
  return [h(".bar", box), h("form.settings", { onsubmit, onclick }, groups, nothing, bar)];
}

function requestFor(rows) {
  /** @type {Required<Api.Sent.SettingsChange>} */
  const request = { values: {}, seen: {}, add_passwords: [] };
  for (const { setting, change } of rows) {
    const value = change();
    request.seen[setting.key] = setting.value;
    if (value?.added) request.add_passwords.push(value.added);
    if (!value?.added || value.replaces) request.values[setting.key] = value?.added ? null : value;
  }
  return request;
}

/** It is the system's setting and not the desk's, so it applies at once. */
function autostartRow() {
  function draw({ enabled, available }, refresh) {
    const toggle = () => call("autostart", { enabled: !enabled }).then(refresh);
    const attributes = { role: "switch", id: "autostart", key: "autostart", "aria-checked": enabled };
    const meaning = available
      ? "Start dropdesk on this desk whenever you log in. This applies at once."
      : "This machine has no service manager that dropdesk knows.";
    const control = available && action("button.quiet.switch", attributes, toggle, h("span.track"));
    const name = h(available ? "label.name" : "span.name", { for: available && "autostart" }, "Start at login");
    return [h("", name, h("small", meaning)), h(".setting-control", control)];
  }
  return live(() => call("autostart"), draw, h("li.setting.extra"));
}
