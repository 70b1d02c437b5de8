// How far screening has come: a chart of what was found against what was read, and whether one may stop.

import { h, svg } from "../../dom.js";
import { counted, number, percent } from "../../format.js";
import { address } from "../../routing.js";
import { disclosure } from "../../widgets/layout.js";
import { badge, meter } from "../../widgets/status.js";
import { DECISIONS } from "./paper.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [260, 160, 34, 254, 8, 136];

/**
 * @param {Api.Progress} progress
 * @param {string} run
 */
export function drawProgress(progress, run) {
  const { read, total, counts } = progress;
  const count = ([decision, { tone }]) => badge(`${number(counts[decision])} ${decision}`, tone);
  return h(
    ".card.padded.progress",
    h("h2", `${number(read)} of ${number(total)} read`),
    meter(total ? read / total : 0, "Share read"),
    h("p.cluster", Object.entries(DECISIONS).map(count)),
    chart(progress),
    read > 0 && read < total && stopping(progress, run),
  );
}

/** @param {Api.Progress} progress */
function chart({ read, total, finds }) {
  const [across, up] = [Math.min(roundedUp(read), Math.max(total, 1)), roundedUp(finds.length)];
  const x = (papers) => (LEFT + ((RIGHT - LEFT) * papers) / across).toFixed(1);
  const y = (found) => (BOTTOM - ((BOTTOM - TOP) * found) / up).toFixed(1);
  const steps = `M${x(0)} ${y(0)}${finds.map((at, place) => `H${x(at)}V${y(place + 1)}`).join("")}H${x(read)}`;
  const label = (text, left, top, anchor) => svg("text", { x: left, y: top, "text-anchor": anchor }, text);
  const level = (found) => [
    svg("path", { class: "grid", d: `M${LEFT} ${y(found)}H${RIGHT}` }),
    label(number(found), LEFT - 6, Number(y(found)) + 4, "end"),
  ];
  const words = `${counted(finds.length, "relevant paper")} found in ${number(read)} read`;
  const drawing = svg(
    "svg",
    { class: "recall-chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": words },
    [0, up / 2, up].map(level),
    svg("path", { class: "area", d: `${steps}V${y(0)}z` }),
    svg("path", { class: "chance", d: `M${x(0)} ${y(0)}L${x(read)} ${y((finds.length * read) / Math.max(total, 1))}` }),
    svg("path", { class: "found", d: steps }),
    label("0", LEFT, BOTTOM + 16, "start"),
    label("papers read", (LEFT + RIGHT) / 2, BOTTOM + 16, "middle"),
    label(number(across), RIGHT, BOTTOM + 16, "end"),
  );
  const key = h(
    "figcaption.cluster.facts",
    h("span.key.found", "In or maybe"),
    h("span.key.chance", "In random order"),
  );
  return h("figure", drawing, key);
}

/** To 10, 20, 40, 60, 80, 100, 200 and so on, so that the axes seldom jump and their halves are whole. */
function roundedUp(count) {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(count, 1)));
  return count <= 10 ? 10 : Math.ceil(count / step) * step;
}

/** @param {Api.Progress} progress */
function stopping(progress, run) {
  const { may_stop: mayStop, most_unseen: unseen, total, read, since_last_find: dry } = progress;
  const [recall, sure] = [percent(progress.target_recall), percent(progress.confidence)];
  const bound =
    unseen < total - read
      ? `At most ${number(unseen)} of the ${number(total - read)} unread are relevant, so you have found at least ${Math.floor(100 * progress.least_recall)}%.`
      : "It is too early to say how many of the unread are relevant.";
  const method = `You may stop once it is ${sure} sure that you have found ${recall} of the relevant papers, by the hypergeometric test of Callaghan and Müller-Hansen (2020), corrected for being asked after every mark. Now p = ${progress.p_value.toFixed(3)}. Only papers marked here, as they were offered, count as its evidence.`;
  return h(
    ".stopping.small",
    h(
      "p",
      badge(mayStop ? "You may stop" : "Go on", mayStop ? "good" : "plain"),
      dry > 0 && h("span.muted", ` ${number(dry)} out in a row`),
    ),
    h("p.soft", bound),
    mayStop && h("a", { href: address("runs", run, { tab: "full-texts" }) }, "Go on to the full texts"),
    disclosure("rule", "The stopping rule", h("p.facts", method)),
  );
}
