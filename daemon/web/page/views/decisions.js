// Decisions, each with its history, and the ways to overrule its file.

import { Refusal, call } from "../api.js";
import { fill, h } from "../dom.js";
import { addDocumentsButton } from "../dropping.js";
import { icon } from "../icons.js";
import { live } from "../live.js";
import { address, note } from "../routing.js";
import { cite } from "../viewer.js";
import { action, ask, badge, empty, field, heading, notice, section, select, toast } from "../widgets.js";
import { baseName, capital, day, joined, moment, number, place, plain } from "../words.js";

const STATUSES = ["decided", "proposed", "superseded", "obsolete"];
const STEP = 50;

const nameOf = (decision) =>
  plain((decision.is_record && decision.title) || decision.decision_text.replace(/\s+/g, " "));
const factsOf = (decision) => joined(day(decision.decision_date), plain(decision.project), baseName(decision.source));
const newestFirst = (one, other) =>
  (other.decision_date ?? "").localeCompare(one.decision_date ?? "") || other.id - one.id;

function matches(decision, typed) {
  const text = `${decision.title} ${decision.decision_text} ${decision.source}`.toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function decisionsView(options, id) {
  return id ? detail(Number(id)) : overview(options);
}

function overview(options) {
  const filter = { status: options.status ?? "", project: options.project ?? "", words: options.words ?? "" };
  const box = h("input", {
    type: "search",
    value: filter.words,
    placeholder: "Filter by words",
    "aria-label": "Filter decisions by words",
  });
  const [choices, list, store] = [h(".bar"), h(""), h("")];
  const bar = h(".bar", { hidden: true }, choices, box);
  let [all, limit] = [[], STEP];

  function narrow(change) {
    note("decisions", null, Object.assign(filter, change));
    refreshChoices();
    refreshList();
  }

  function drawChoices() {
    const inProject = all.filter((each) => !filter.project || each.project === filter.project);
    const segment = (status) => {
      const count = inProject.filter((each) => !status || each.status === status).length;
      const attributes = {
        key: status || "all",
        "aria-pressed": status === filter.status,
        onclick: () => narrow({ status }),
      };
      return h("button", attributes, capital(status || "all"), h("span.muted", number(count)));
    };
    const projects = [
      ["", "All projects"],
      ...[...new Set(all.map((each) => each.project))].map((name) => [name, plain(name)]),
    ];
    const onchange = ({ target }) => narrow({ project: target.value });
    return [
      h(".segments", ["", ...STATUSES].map(segment)),
      select({ key: "project", "aria-label": "Project", value: filter.project, onchange }, projects),
    ];
  }

  function drawList() {
    const passes = (each) =>
      ["status", "project"].every((key) => !filter[key] || each[key] === filter[key]) && matches(each, filter.words);
    const shown = all.filter(passes);
    const more = () => {
      limit *= 4;
      refreshList();
    };
    if (!shown.length) return all.length > 0 && h("p.muted", "No decision matches.");
    return [
      h("ul.card.items", shown.slice(0, limit).map(row)),
      shown.length > limit && h("button.more", { key: "more", onclick: more }, "Show more"),
    ];
  }

  const refreshChoices = live(choices, async () => [all, filter], drawChoices);
  const refreshList = live(list, async () => [all, filter, limit], drawList);
  box.addEventListener("input", () => narrow({ words: box.value }));
  live(
    store,
    () => call("decisions"),
    ({ items }) => {
      all = items.sort(newestFirst);
      bar.hidden = !all.length;
      narrow({});
      const text =
        'Drop decision records (ADRs), or meeting notes with lines such as "Decision: …" or "We agreed to …".';
      return !all.length && empty("decisions", "No decisions yet", text, addDocumentsButton());
    },
  );
  return [heading("Decisions", "What your documents say was decided, and what still holds."), store, bar, list];
}

function row(decision) {
  const link = h(
    "a.row-link.clamp",
    { href: address("decisions", decision.id), key: `row ${decision.id}`, dir: "auto" },
    nameOf(decision),
  );
  const summary = decision.is_record && h("p.clamp.soft", { dir: "auto" }, decision.decision_text);
  return h("li.linked", h("", link, summary, h("p.facts", factsOf(decision))), badge(decision.status));
}

function detail(id) {
  const body = h("");
  const refresh = live(
    body,
    () => call("decision_history", { id }),
    (history) => drawDetail(history, refresh),
  );
  return [h("a.back", { href: address("decisions") }, icon("left"), "Decisions"), body];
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
    chain.length > 1 && section("Line of succession", null, h("ol.timeline", succession)),
    section("History", null, h("ol.timeline", history)),
  ];
}

function replacement({ status, stated_successor: named }, latest) {
  if (latest) {
    const newest = h("a", { href: address("decisions", latest.id) }, nameOf(latest));
    return notice("warn", "This was replaced. The newest is ", newest, ".");
  }
  const isLost = named && status === "superseded";
  return isLost && notice("warn", `Its file names a successor that is not on this desk: ${named}.`);
}

function statement({ decision_text: text, context }) {
  const summary = h("summary", { key: "why" }, "Context");
  return [
    h("p.statement", { dir: "auto" }, text),
    context && h("details", { key: "context" }, summary, h("p.soft.lines", { dir: "auto" }, context)),
  ];
}

function controls(decision, refresh) {
  const { id, status, source, locator } = decision;
  const set = (to, label) =>
    action("button", { key: to }, () => call("decision_set", { id, status: to }).then(refresh), label);
  const target = { id: decision.chunk_id, source, quote: decision.decision_text, page: locator.page };
  return h(
    ".actions",
    cite("button", target, { title: place(locator) }, icon("file"), "Open the source"),
    action("button", { key: "supersede" }, () => supersede(decision, refresh), "Supersede…"),
    status !== "decided" && set("decided", "Mark as decided"),
    status !== "obsolete" && set("obsolete", "Mark as obsolete"),
    decision.set_by_user && set("auto", `Go by the file (${decision.stated_status})`),
  );
}

function link(decision, isShown) {
  const name = isShown
    ? h("strong", nameOf(decision))
    : h("a", { href: address("decisions", decision.id) }, nameOf(decision));
  return h(isShown ? "li.now" : "li", h("p", name, " ", badge(decision.status)), h("p.facts", factsOf(decision)));
}

function happening({ at, origin, status, superseded_by: successorId, reason }, chain) {
  const successor = chain.find((each) => each.id === successorId);
  const words = [
    origin === "user" ? "You marked it " : "The documents gave it as ",
    h("strong", status),
    successor && ` by “${nameOf(successor)}”`,
  ];
  return h("li", h("p", words), reason && h("blockquote", reason), h("p.facts", moment(at)));
}

async function supersede(decision, refresh) {
  const others = (await call("decisions")).items.filter((each) => each.id !== decision.id).sort(newestFirst);
  if (!others.length) return toast("There is no other decision yet. Drop the newer one first.", "bad");
  others.sort((one, other) => (other.project === decision.project) - (one.project === decision.project));
  const list = h(".choices", { role: "radiogroup", "aria-label": "The newer decision" });
  const choice = (each) =>
    h(
      "label",
      h("input", { type: "radio", name: "by", value: each.id, required: true }),
      h("", h("span.clamp", nameOf(each)), h("small", joined(each.status, factsOf(each)))),
    );
  const show = (typed) =>
    fill(
      list,
      others
        .filter((each) => matches(each, typed))
        .slice(0, STEP)
        .map(choice),
    );
  show("");
  const finder = field(
    "Which decision replaces it?",
    h("input", { type: "search", placeholder: "Filter by words", oninput: ({ target }) => show(target.value) }),
  );
  ask(
    "Supersede this decision",
    [finder, list, field("Why (optional)", h("input", { name: "reason", maxlength: 2000 }))],
    "Supersede",
    async ({ by, reason }) => {
      if (!by) throw new Refusal({ error: "Choose the newer decision." });
      await call("decision_supersede", { id: decision.id, by: Number(by), reason });
      refresh();
    },
  );
}
