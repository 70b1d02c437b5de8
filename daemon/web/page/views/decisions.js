// Decisions, each with its history, and the ways to overrule its file.

import { Refusal, call } from "../api.js";
import { fill, h } from "../dom.js";
import { baseName, capital, day, joined, moment, number, place, plain } from "../format.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { address, setAddress } from "../routing.js";
import { addDocumentsButton } from "../uploads.js";
import { cite } from "../viewer.js";
import { action, field, filterBox, formDialog, moreButton, segments, select, toast } from "../widgets/controls.js";
import { actions, backLink, disclosure, empty, heading, linkedRow, list, prose, section } from "../widgets/layout.js";
import { badge, notice } from "../widgets/status.js";

const STATUSES = ["decided", "proposed", "superseded", "obsolete"];
const STEP = 50;

const nameOf = (decision) =>
  plain((decision.is_record && decision.title) || decision.decision_text.replace(/\s+/g, " "));
const factsOf = (decision) => joined(day(decision.decision_date), plain(decision.project), baseName(decision.source));
const linkTo = (decision) => h("a", { href: address("decisions", decision.id) }, nameOf(decision));
const newestFirst = (one, other) =>
  (other.decision_date ?? "").localeCompare(one.decision_date ?? "") || other.id - one.id;

function matches(decision, typed) {
  const text = `${decision.title} ${decision.decision_text} ${decision.source}`.toLowerCase();
  const words = typed.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}

export function decisionsView(options, id) {
  const load = () => call("decision_history", { id: Number(id) });
  return id ? [backLink("decisions", "Decisions"), live(load, drawDetail)] : overview(options);
}

function overview(options) {
  const filter = { status: options.status ?? "", project: options.project ?? "", words: options.words ?? "" };
  let [all, limit] = [[], STEP];
  const choices = live(async () => [all, filter], drawChoices, h(".bar.cluster"));
  const results = live(async () => [all, filter, limit], drawList);
  const named = { value: filter.words, "aria-label": "Filter decisions by words" };
  const box = filterBox("Filter by words", (words) => narrow({ words }), named);
  const bar = h(".bar.cluster.spread", { hidden: true }, choices, box);

  function narrow(change) {
    setAddress("decisions", null, Object.assign(filter, change));
    choices.refresh();
    results.refresh();
  }

  function drawChoices() {
    const inProject = all.filter((each) => !filter.project || each.project === filter.project);
    const count = (status) => inProject.filter((each) => !status || each.status === status).length;
    const label = (status) => [capital(status || "all"), h("span.muted", number(count(status)))];
    const projects = [...new Set(all.map((each) => each.project))].map((name) => [name, plain(name)]);
    const onchange = ({ target }) => narrow({ project: target.value });
    const attributes = { key: "project", "aria-label": "Project", value: filter.project, onchange };
    return [
      segments(["", ...STATUSES], filter.status, (status) => narrow({ status }), label),
      select(attributes, [["", "All projects"], ...projects]),
    ];
  }

  function drawList() {
    const passes = (each) =>
      ["status", "project"].every((key) => !filter[key] || each[key] === filter[key]) && matches(each, filter.words);
    const shown = all.filter(passes);
    const more = () => {
      limit *= 4;
      results.refresh();
    };
    if (!shown.length) return all.length > 0 && h("p.muted", "No decision matches.");
    return [list(shown.slice(0, limit), row), shown.length > limit && moreButton("Show more", more)];
  }

  function take({ items }) {
    all = items.sort(newestFirst);
    bar.hidden = !all.length;
    narrow({});
    const text = 'Drop decision records (ADRs), or meeting notes with lines such as "Decision: …" or "We agreed to …".';
    return !all.length && empty("decisions", "No decisions yet", text, addDocumentsButton());
  }

  const invitation = live(() => call("decisions"), take);
  return [heading("Decisions", "What your documents say was decided, and what still holds."), invitation, bar, results];
}

function row(decision) {
  const { id, status, is_record: isRecord, decision_text: text } = decision;
  const lines = [isRecord && prose("p.clamp.soft", text), h("p.facts", factsOf(decision))];
  return linkedRow({ href: address("decisions", id), title: nameOf(decision), lines, status, clamped: true });
}

function drawDetail({ decision, predecessors, successors, events }, refresh) {
  const title = decision.is_record ? nameOf(decision) : `From ${plain(decision.title || baseName(decision.source))}`;
  const chain = [...predecessors, decision, ...successors];
  const succession = chain.map((each) => link(each, each.id === decision.id));
  const history = events.map((event) => happening(event, chain));
  return [
    heading(title, [badge(decision.status), " ", factsOf(decision)]),
    replacement(decision, successors.at(-1)),
    h(".card.padded", statement(decision), controls(decision, refresh)),
    chain.length > 1 && section("Line of succession", h("ol.timeline", succession)),
    section("History", h("ol.timeline", history)),
  ];
}

function replacement({ status, stated_successor: named }, latest) {
  if (latest) return notice("warn", "This was replaced. The newest is ", linkTo(latest), ".");
  const isLost = named && status === "superseded";
  return isLost && notice("warn", `Its file names a successor that is not on this desk: ${named}.`);
}

function statement({ decision_text: text, context }) {
  return [prose("p.statement", text), context && disclosure("context", "Context", prose("p.soft.lines", context))];
}

function controls(decision, refresh) {
  const { id, status, source, locator } = decision;
  const set = (to, label) =>
    action("button", { key: to }, () => call("decision_set", { id, status: to }).then(refresh), label);
  const target = { id: decision.chunk_id, source, quote: decision.decision_text, page: locator.page };
  return actions(
    cite("button", target, { title: place(locator) }, icon("file"), "Open the source"),
    action("button", { key: "supersede" }, () => supersede(decision, refresh), "Supersede…"),
    status !== "decided" && set("decided", "Mark as decided"),
    status !== "obsolete" && set("obsolete", "Mark as obsolete"),
    decision.set_by_user && set("auto", `Go by the file (${decision.stated_status})`),
  );
}

function link(decision, isShown) {
  const name = isShown ? h("strong", nameOf(decision)) : linkTo(decision);
  return h(isShown ? "li.now" : "li", h("p", name, " ", badge(decision.status)), h("p.facts", factsOf(decision)));
}

function happening({ at, origin, status, superseded_by: successorId, reason }, chain) {
  const successor = chain.find((each) => each.id === successorId);
  const who = origin === "user" ? "You marked it " : "The documents gave it as ";
  const words = h("p", who, h("strong", status), successor && ` by “${nameOf(successor)}”`);
  return h("li", words, reason && h("blockquote", reason), h("p.facts", moment(at)));
}

async function supersede(decision, refresh) {
  const others = (await call("decisions")).items.filter((each) => each.id !== decision.id).sort(newestFirst);
  if (!others.length) return toast("There is no other decision yet. Drop the newer one first.", "bad");
  others.sort((one, other) => (other.project === decision.project) - (one.project === decision.project));
  const choices = h(".choices", { role: "radiogroup", "aria-label": "The newer decision" });
  function choice(each) {
    const words = h("", h("span.clamp", nameOf(each)), h("small", joined(each.status, factsOf(each))));
    return h("label.row.baseline", h("input", { type: "radio", name: "by", value: each.id, required: true }), words);
  }
  function show(typed) {
    const found = others.filter((each) => matches(each, typed));
    fill(choices, found.slice(0, STEP).map(choice));
  }
  show("");
  const finder = field("Which decision replaces it?", filterBox("Filter by words", show));
  const why = field("Why (optional)", h("input", { name: "reason", maxlength: 2000 }));
  formDialog("Supersede this decision", [finder, choices, why], "Supersede", async ({ by, reason }) => {
    if (!by) throw new Refusal({ error: "Choose the newer decision." });
    await call("decision_supersede", { id: decision.id, by: Number(by), reason });
    refresh();
  });
}
