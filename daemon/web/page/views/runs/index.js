// Literature runs: the list, and one run with its tabs.

import { call } from "../../api.js";
import { fill, h, keyed, redraw } from "../../dom.js";
import { joined, moment, plain, spaced } from "../../format.js";
import { icon } from "../../icons.js";
import { live } from "../../live.js";
import { address, setAddress } from "../../routing.js";
import { viewFolders } from "../../uploads.js";
import { closeSource } from "../../viewer.js";
import { action, segments } from "../../widgets/controls.js";
import { backLink, empty, heading, linkedRow, list } from "../../widgets/layout.js";
import { agreementTab } from "./agreement.js";
import { coverageTab } from "./coverage.js";
import { filesTab } from "./files.js";
import { startRun } from "./form.js";
import { drawHead, titleOf } from "./head.js";
import { fullTextsTab, papersTab } from "./papers.js";
import { quotesTab, reportTab } from "./results.js";
import { screeningTab } from "./screening.js";
import { searchesTab } from "./searches.js";
import { tableTab } from "./table.js";

const TAB_MARGIN = 110;
const TABS = {
  papers: ["Papers", papersTab],
  screening: ["Screening", screeningTab],
  "full-texts": ["Full texts", fullTextsTab],
  agreement: ["Agreement", agreementTab],
  quotes: ["Quotes", quotesTab],
  table: ["Table", tableTab],
  searches: ["Searches", searchesTab],
  coverage: ["Coverage", coverageTab],
  files: ["Files", filesTab],
  report: ["Report", reportTab],
};

/**
 * @param {Options} options
 * @param {string | null} [name]
 */
export function runsView(options, name) {
  if (name) return detail(name, options);
  const lead = "From a question to ranked papers, page-exact quotes and a bibliography.";
  return [heading("Literature", lead, newButton()), live(() => call("research_status"), drawList)];
}

const newButton = () => action("button.primary", { key: "new" }, startRun, icon("plus"), "New run");

/** @param {Api.Runs} runs */
function drawList({ items }) {
  const text = "Start with a research question. Database exports and PDFs can be added to a run later.";
  if (!items.length) return empty("runs", "No literature runs yet", text, newButton());
  return list(items, (run) => {
    const summary = run.state !== "completed" && run.summary;
    const lines = h("p.facts", joined(plain(run.run_id), run.last_update && moment(run.last_update), summary));
    return linkedRow({ href: address("runs", run.run_id), title: titleOf(run), lines, status: spaced(run.state) });
  });
}

function detail(name, options) {
  const [tabs, body] = [h(".run-tabs"), h("")];
  const [downloads, imports] = [`runs/${name}/downloads`, `runs/${name}/imports`];
  viewFolders.folder = downloads;
  viewFolders.targets = [
    { folder: downloads, symbol: "runs", name: "This run", purpose: "PDFs and exports, told apart by their content" },
    { folder: imports, symbol: "download", name: "This run's exports", purpose: "RIS, BibTeX, CSV and others" },
  ];
  const status = () => call("research_status", { run: name }).then(({ items }) => items[0]);
  const head = live(status, drawHead, h(".run-head"));

  function show(chosen) {
    closeSource();
    setAddress("runs", name, { tab: chosen !== "papers" && chosen });
    head.classList.toggle("brief", chosen === "screening");
    redraw(
      tabs,
      segments(Object.keys(TABS), chosen, show, (tab) => TABS[tab][0]),
    );
    // On a phone the tabs scroll, once they are in the document.
    requestAnimationFrame(() => {
      const tab = keyed(tabs, chosen);
      if (tab) tabs.scrollLeft += tab.getBoundingClientRect().left - tabs.getBoundingClientRect().left - TAB_MARGIN;
    });
    fill(body, TABS[chosen][1](name, status, options.only));
    options = {};
  }

  show(Object.hasOwn(TABS, options.tab) ? options.tab : "papers");
  return [backLink("runs", "Literature"), head, tabs, body];
}
