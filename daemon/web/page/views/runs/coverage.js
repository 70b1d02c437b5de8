// Whether a run's search finds what it should: its concepts, key papers, snowballing, and searching again.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { counted, day, number } from "../../format.js";
import { icon } from "../../icons.js";
import { changed, live } from "../../live.js";
import { address } from "../../routing.js";
import { action, field, formDialog, select, toast } from "../../widgets/controls.js";
import { actions, list, section } from "../../widgets/layout.js";
import { keyPapers } from "./key-papers.js";

const DIRECTIONS = {
  both: "Both ways",
  backward: "Backward, to the papers that they cite",
  forward: "Forward, to the papers that cite them",
};

/** @param {string} run */
export function coverageTab(run) {
  return live(
    () => call("research_coverage", { run }),
    (coverage, refresh) => {
      const done = () => refresh().then(changed);
      return [concepts, keyPapers, snowballing, update].map((part) => part(coverage, done));
    },
  );
}

/** @param {Api.SearchCoverage} coverage */
function concepts({ run_id: run, concepts: groups, draft }, done) {
  function widen(concept) {
    const term = h("input", { name: "term", required: true, maxlength: 200 });
    const body = field("Term", term, "A word or a phrase. End it in * for any ending.");
    formDialog(`Add a term beside “${concept}”`, body, "Add", () =>
      call("research_widen", { run, concept, term: term.value }).then(done),
    );
  }
  function row(terms) {
    const label = `Add a term beside ${terms[0]}`;
    const button = h("button", { key: label, "aria-label": label, onclick: () => widen(terms[0]) }, "Add a term");
    return h("li", h("", h("code", terms.join(" OR "))), button);
  }
  const tried = draft && `The draft finds ${number(draft.matched)} of ${counted(draft.papers, "paper")} of yours.`;
  const notes = draft?.mendings.map(mending).join(" ");
  const lead = h("span.muted", "A paper must hold one term of each.");
  return section("Concepts", [list(groups, row), tried && h("p.facts.footnote", `${tried} ${notes}`)], lead);
}

/** @param {Api.Mending} done */
function mending({ concept, missed, added, joined, dropped }) {
  const changes = [
    added.length > 0 && `it got ${added.map((term) => `“${term}”`).join(", ")}`,
    joined && `it is now an alternative to “${joined}”`,
    dropped && "it counts only in the ranking",
  ];
  return `“${concept}” missed ${number(missed)}, so ${changes.filter(Boolean).join(", and ")}.`;
}

function finds(run, only, count, unscreened) {
  const open = unscreened ? `${number(unscreened)} not screened yet` : "all screened";
  const link = h("a", { href: address("runs", run, { only }), key: only }, counted(count, "new paper"));
  return count ? [link, `, ${open}.`] : "no new paper.";
}

/** @param {Api.SearchCoverage} coverage */
function snowballing({ run_id: run, snowballing: { followed, waiting, found, unscreened, searches }, offline }, done) {
  function follow() {
    const direction = select({}, offline ? { backward: DIRECTIONS.backward } : DIRECTIONS);
    const hint = offline && "This run is offline, so the lists of references in your PDFs are read.";
    formDialog(
      "Follow the citations of the papers marked in",
      field("Direction", direction, hint),
      "Follow",
      async () => {
        const chosen = /** @type {"both"} */ (direction.value);
        const { source_ids: ids } = await call("research_snowball", { run, direction: chosen });
        toast(ids.length ? `Following ${counted(ids.length, "paper")}.` : "All have been followed that way.");
        await done();
      },
    );
  }
  const undo = () => call("research_snowball", { run, undo: true }).then(done);
  const summary = followed.length
    ? [`From ${counted(followed.length, "paper")}: `, finds(run, "snowballed", found, unscreened)]
    : "Find the papers that those marked in cite, and those that cite them. They join the screening.";
  const source = ({ database, records, error, cut_short: cut }) =>
    h("p.facts", `${database}: ${counted(records, "record")}`, cut && `; ${cut}`, error && [". ", message(error)]);
  const due = waiting.length > 0 && h("p.facts", `Marked in and not followed yet: ${number(waiting.length)}`);
  const buttons = actions(
    followed.length > 0 && action("button", { key: "undo" }, undo, "Take back"),
    h("button", { key: "follow", onclick: follow }, icon("search"), "Follow citations"),
  );
  return section("Snowballing", h(".card.padded", h("p", summary), searches.map(source), due), buttons);
}

/** @param {Api.SearchCoverage} coverage */
function update({ run_id: run, update: last, offline }, done) {
  async function again() {
    await call("research_resume", { run, search_again: true });
    toast(offline ? "Add your new exports, and what they bring counts as new." : "The services are asked afresh.");
    await done();
  }
  const summary = last
    ? [
        `First searched: ${day(last.dates[0])}. Again: ${last.dates.slice(1).map(day).join(", ")}. The last brought `,
        finds(run, "new", last.new, last.unscreened),
      ]
    : "Before you hand in, search again. What you have stays, only the new papers need screening, and the report gives both dates.";
  const button = action("button", { key: "again" }, again, icon("retry"), "Search again");
  return section("Later searches", h(".card.padded", h("p", summary)), button);
}
