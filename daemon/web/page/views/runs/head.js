// A run's title, state and phases, and what can be done with it as a whole.

import { call } from "../../api.js";
import { h, message } from "../../dom.js";
import { baseName, capital, counted, duration, joined, number, plain, spaced } from "../../format.js";
import { icon } from "../../icons.js";
import { address } from "../../routing.js";
import { action, toast } from "../../widgets/controls.js";
import { fileActions } from "../../widgets/file-actions.js";
import { disclosure, heading } from "../../widgets/layout.js";
import { badge, notice, notices } from "../../widgets/status.js";
import { changeRun } from "./form.js";

const PHASE_SIGNS = { done: "check", supplied: "check", failed: "close", incomplete: "warning" };
const PHASE_TONES = { done: "good", supplied: "good", running: "info", failed: "bad", incomplete: "warn" };
const WAITING = ["empty", "waiting_for_papers", "waiting_for_pdfs", "waiting_for_files"];

/** @param {Api.RunItem} run */
export const titleOf = (run) => run.question ?? plain(run.run_id);

/**
 * @param {Api.RunItem} run
 * @param {() => Promise<void>} refresh
 */
export function drawHead(run, refresh) {
  const { candidates, marked, included, pdfs, to_fetch: toFetch } = run.counts;
  const counts = [
    candidates > 0 && counted(candidates, "paper"),
    marked > 0 && `${number(marked)} screened`,
    included > 0 && `${number(included)} included`,
    pdfs > 0 && counted(pdfs, "PDF"),
    toFetch > 0 && `${number(toFetch)} to fetch`,
  ];
  // The summary says why a run has no papers, in the page's terms.
  const warnings = run.warnings.filter((text) => !text.includes(": No paper was found")).map(byName);
  const remarks = warnings.map((text) => h("li", message(text)));
  function byName(text) {
    return text.replace(/^Phase (\d)/, (_, phase) => capital(run.phases[phase].name));
  }
  const lead = [badge(spaced(run.state)), " ", joined(plain(run.run_id), ...counts)];
  return [
    heading(titleOf(run), lead, buttons(run, refresh)),
    h(
      ".run-details",
      h("ol.card.phases", { "aria-label": "Phases" }, run.phases.map(phase)),
      WAITING.includes(run.state) && notice("info", run.summary),
      remarks.length > 1
        ? notice("warn", disclosure("remarks", counted(remarks.length, "warning"), h("ul", remarks)))
        : notices("warn", warnings),
    ),
    notices("bad", run.errors.map(byName)),
  ];
}

function buttons({ run_id: run, path, errors, counts }, refresh) {
  async function resume(searchAgain, words) {
    await call("research_resume", { run, search_again: searchAgain });
    toast(words);
    await refresh();
  }
  const again = () => resume(false, "What failed is being tried again.");
  const items = [
    { symbol: "search", label: "Search again", run: () => resume(true, "The services are being asked afresh.") },
    counts.to_fetch > 0 && { symbol: "download", label: "Look for the missing PDFs again", run: again },
  ];
  const onChange = (now) => location.replace(address("runs", now && baseName(now)));
  return [
    errors.length > 0 && action("button", { key: "resume" }, again, icon("retry"), "Try again"),
    action("button", { key: "settings" }, () => changeRun(run).then(refresh), icon("rename"), "Edit the run"),
    fileActions(path, { kind: "run", items, onChange }),
  ];
}

/** @param {Api.PhaseItem} item */
function phase({ number: place, name, status, has_errors: hasErrors, retry_in_seconds: wait }) {
  const state = status === "done" && hasErrors ? "incomplete" : status;
  const words = wait == null ? state : `again in ${duration(wait)}`;
  const sign = h("span.sign", state in PHASE_SIGNS ? icon(PHASE_SIGNS[state]) : String(place));
  const remark = h(["done", "waiting"].includes(words) ? "small.sr-only" : "small", words);
  return h(`li.soft.${PHASE_TONES[state] ?? "plain"}`, sign, h("span", capital(name), remark));
}
