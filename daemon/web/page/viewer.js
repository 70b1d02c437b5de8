// The panel that shows a citation in its source.

import { call } from "./api.js";
import { fill, h, keyed, redraw } from "./dom.js";
import { baseName, day, joined, shortPath } from "./format.js";
import { pages } from "./viewer-pages.js";
import { text } from "./viewer-text.js";
import { download, iconButton, segments } from "./widgets/controls.js";
import { prose } from "./widgets/layout.js";
import { problem } from "./widgets/status.js";

const MAX_QUOTE = 2400;
const REACH = 12;
const panel = document.getElementById("viewer");
const wide = matchMedia("(min-width: 1100px)");
const showPanel = () => (wide.matches ? panel.show() : panel.showModal());
let opener;
let turn = 0;

/** A control that opens a citation: `{id, source, quote, cell, page, query}`, of which `id` or `source` is enough. */
export function cite(selector, citation, attributes, ...label) {
  const onclick = ({ currentTarget }) => openSource(citation, currentTarget);
  return h(selector, { type: "button", key: `cite ${citation.id ?? citation.source}`, ...attributes, onclick }, label);
}

export function closeSource() {
  turn++;
  panel.close();
}

async function openSource(citation, from) {
  const own = ++turn;
  opener?.classList.remove("opened");
  (opener = from).classList.add("opened");
  const region = { tabindex: 0, role: "region", "aria-label": "The source's content" };
  const body = h(".viewer-body", region, h("p.loading.muted", "Opening…"));
  const [title, tools] = [h("", h("h2", baseName(citation.source))), h(".viewer-tools.cluster.spread")];
  const save = download(citation.source, null, "button.quiet.square");
  save.title = save.ariaLabel = "Download the file";
  const close = iconButton("close", "Close the source", { onclick: closeSource });
  fill(panel, h(".viewer-head", title, save, close), tools, body);
  if (!panel.open) showPanel();
  body.focus();
  const cut = (words) => [...(words ?? "")].slice(0, MAX_QUOTE).join("");
  const [quote, query] = [cut(citation.quote), cut(citation.query)];
  const request = { id: citation.id, source: citation.source, page: citation.page, quote, query, layout: true };
  let found;
  try {
    found = await call("passage", { ...request, cell: citation.cell, before: REACH, after: REACH });
  } catch (error) {
    // A PDF that is not in the library, such as a posting, has pages all the same.
    if (own !== turn) return;
    if (!/\.pdf$/i.test(citation.source)) return fill(body, problem(error));
    return pages(body, tools, { source: citation.source, page: citation.page ?? 1, quote });
  }
  if (own !== turn) return;
  const facts = joined(shortPath(found.source), !found.date_is_guess && day(found.source_date));
  fill(title, prose("h2", found.title), h("p.facts", facts));
  const cited = found.passages.find((each) => each.id === found.id);
  const isCitation = citation.id != null || found.quote_span != null;
  const page = citation.page ?? cited.locator.page;
  function show(way) {
    const [within, controls] = [h(""), h(".pager.row.soft.small")];
    if (found.has_pictures) redraw(tools, segments(["Page", "Text"], way, show), controls);
    fill(body, within);
    if (way === "Text") text(within, found, request, isCitation);
    else pages(within, controls, { source: found.source, page, quote, passage: isCitation ? cited.content : "" });
  }
  // On a picture, a cell could not be told from others that read alike.
  show(found.has_pictures && !citation.cell ? "Page" : "Text");
}

panel.addEventListener("close", () => {
  if (panel.open) return;
  opener?.classList.remove("opened");
  const isLost = document.activeElement === document.body || panel.contains(document.activeElement);
  if (isLost) (opener?.isConnected ? opener : keyed(document, opener?.dataset.key))?.focus();
  fill(panel);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && panel.open && !document.querySelector(":modal")) closeSource();
});
wide.addEventListener("change", () => {
  if (!panel.open) return;
  panel.close();
  showPanel();
});
