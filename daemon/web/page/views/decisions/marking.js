// The ways to overrule what a decision's file says.

import { call, Refusal } from "../../api.js";
import { fill, h } from "../../dom.js";
import { joined, titled } from "../../format.js";
import { icon } from "../../icons.js";
import { changed } from "../../live.js";
import { action, field, filterBox, formDialog, select, toast } from "../../widgets/controls.js";
import { factsOf, matches, nameOf, newestFirst } from "./naming.js";

const MAX_CHOICES = 50;
export const STATUSES = ["decided", "proposed", "superseded", "obsolete"];

const whyField = () => field("Why (optional)", h("input", { name: "reason", maxlength: 2000 }));

/**
 * @param {Api.History} history
 * @returns {Child}
 */
export function markButtons({ decision, predecessors }) {
  const { id, status } = decision;
  const button = (label, work) => action("button", { key: label }, work, label);
  const isOpen = status === "decided" || status === "proposed";
  const byFile = () => call("decision_set", { id, status: "auto" }).then(changed);
  return [
    isOpen && confirmButton(decision),
    !decision.superseded_by && button("Supersede…", () => supersede(decision, predecessors)),
    status !== "obsolete" && button("Reject…", () => reject(decision)),
    button("Set the status…", () => setStatus(decision)),
    decision.set_by_user && button(`Go by the file (${decision.stated_status})`, byFile),
  ];
}

/** @param {Api.Decision} decision */
export function confirmButton({ id, status }, selector = "button") {
  async function confirm() {
    await call("decision_confirm", { id });
    toast("Noted. It will not count as old for another 90 days.");
    changed();
  }
  const label = status === "proposed" ? "Still open" : "Still holds";
  return action(selector, { key: `confirm ${id}` }, confirm, icon("check"), label);
}

function reject({ id }) {
  const send = ({ reason }) => call("decision_reject", { id, reason }).then(changed);
  const effect = h("p.soft", "It becomes obsolete, and answers no longer go by it. Its file is not changed.");
  formDialog("Reject this decision", [effect, whyField()], "Reject", send);
}

function setStatus({ id, status: now }) {
  const menu = select({ name: "status", value: now === "decided" ? "proposed" : "decided" }, titled(STATUSES));
  const send = ({ status, reason }) => call("decision_set", { id, status, reason }).then(changed);
  formDialog("Set the status", [field("Status", menu, "It holds whatever the file says."), whyField()], "Set", send);
}

async function supersede(decision, predecessors) {
  const others = (await call("decisions")).items.filter((each) => each.id !== decision.id).sort(newestFirst);
  if (!others.length) return toast("There is no other decision yet. Add the newer one first.", "bad");
  function obstacle({ id, status }) {
    if (predecessors.some((each) => each.id === id)) return "this decision has replaced it";
    return status === "obsolete" && "rejected or obsolete, so it replaces nothing";
  }
  const rank = (each) => 2 * Number(Boolean(obstacle(each))) + Number(each.project !== decision.project);
  others.sort((one, other) => rank(one) - rank(other));
  const choices = h(".choices", { role: "radiogroup", "aria-label": "The newer decision" });
  function choice(each) {
    const state = obstacle(each) || (each.status === "proposed" ? "proposed, and will count as decided" : each.status);
    const words = h("", h("span.clamp", nameOf(each)), h("small", joined(state, factsOf(each))));
    const attributes = { type: "radio", name: "by", value: each.id, required: true, disabled: Boolean(obstacle(each)) };
    return h("label.row.baseline", h("input", attributes), words);
  }
  function show(typed) {
    const found = others.filter((each) => matches(each, typed));
    fill(choices, found.slice(0, MAX_CHOICES).map(choice));
  }
  async function send({ by, reason }) {
    const newer = others.find((each) => each.id === Number(by));
    if (!newer) throw new Refusal({ error: "Choose the newer decision." });
    if (newer.status === "proposed") await call("decision_set", { id: newer.id, status: "decided", reason });
    await call("decision_supersede", { id: decision.id, by: newer.id, reason });
    changed();
  }
  show("");
  const finder = field("Which decision replaces it?", filterBox("Filter by words", show));
  formDialog("Supersede this decision", [finder, choices, whyField()], "Supersede", send);
}
