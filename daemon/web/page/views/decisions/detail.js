// One decision, with its line of succession and its history.

import { h } from "../../dom.js";
import { baseName, day, joined, moment, place, plain } from "../../format.js";
import { icon } from "../../icons.js";
import { cite } from "../../viewer.js";
import { actions, disclosure, heading, prose, section } from "../../widgets/layout.js";
import { badge, notice } from "../../widgets/status.js";
import { markButtons } from "./marking.js";
import { factsOf, linkTo, nameOf } from "./naming.js";

/**
 * @param {Api.History} history
 * @returns {Child}
 */
export function drawDetail(history) {
  const { decision, predecessors, successors, events } = history;
  const { source, locator, status, confirmed_at: confirmed } = decision;
  const title = decision.is_record ? nameOf(decision) : `From ${plain(decision.title || baseName(source))}`;
  const chain = [...predecessors, decision, ...successors];
  const succession = chain.map((each) => link(each, each.id === decision.id));
  const happenings = events.map((event) => happening(event, chain));
  const target = { id: decision.chunk_id, source, quote: decision.decision_text, locator };
  const open = cite("button", target, { title: place(locator) }, icon("file"), "Open the source");
  const holds = confirmed && status === "decided" && `confirmed on ${day(confirmed)}`;
  return [
    heading(title, [badge(status), " ", joined(factsOf(decision), holds)]),
    replacement(decision, successors.at(-1)),
    h(".card.padded", statement(decision), actions(open, markButtons(history))),
    chain.length > 1 && section("Line of succession", h("ol.timeline", succession)),
    section("History", h("ol.timeline", happenings)),
  ];
}

function replacement({ status, stated_successor: named }, latest) {
  const none = latest?.status !== "decided" && h("p", `That one is ${latest?.status}, so none is in force.`);
  if (latest) return notice("warn", h("p", "This was replaced. The newest is: ", linkTo(latest)), none);
  const isLost = named && status === "superseded";
  return isLost && notice("warn", `Its file names a successor that is not on this desk: ${named}.`);
}

function statement({ decision_text: text, context }) {
  return [prose("p.statement", text), context && disclosure("context", "Context", prose("p.soft.lines", context))];
}

function link(decision, isShown) {
  const name = isShown ? h("strong", nameOf(decision)) : linkTo(decision);
  return h(isShown ? "li.now" : "li", h("p", name, " ", badge(decision.status)), h("p.facts", factsOf(decision)));
}

function happening({ at, origin, status, superseded_by: successorId, reason, confirms }, chain) {
  const successor = chain.find((each) => each.id === successorId);
  const who = confirms ? "You confirmed it as " : origin === "user" ? "You marked it " : "The documents gave it as ";
  const words = h("p", who, h("strong", status), successor && ` by “${nameOf(successor)}”`);
  return h("li", words, reason && h("blockquote", reason), h("p.facts", moment(at)));
}
