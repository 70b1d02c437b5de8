// The panel that shows a citation in its source, and follows that file as it changes.

import { call } from "./api.js";
import { byId, fill, h, keyed, redraw } from "./dom.js";
import { following } from "./following.js";
import { baseName, day, joined, shortPath } from "./format.js";
import { latest } from "./live.js";
import { pages } from "./viewer-pages.js";
import { text } from "./viewer-text.js";
import { download, iconButton, segments } from "./widgets/controls.js";
import { prose } from "./widgets/layout.js";
import { notice, problem } from "./widgets/status.js";

/**
 * @typedef {object} Citation
 * @property {string} source
 * @property {number | null} [id] Of its passage.
 * @property {string} [quote]
 * @property {Api.CellName | null} [cell]
 * @property {number | null} [page]
 * @property {Record<string, any>} [locator]
 * @property {string} [query] Words to mark.
 */

const MAX_QUOTE = 2400;
const REACH = 12;
const panel = /** @type {HTMLDialogElement} */ (byId("viewer"));
const wide = matchMedia("(min-width: 1100px)");
const showPanel = () => (wide.matches ? panel.show() : panel.showModal());
const cut = (words) => [...(words ?? "")].slice(0, MAX_QUOTE).join("");
let opener;

/**
 * A control that opens a citation.
 * @param {string} selector
 * @param {Citation} citation
 * @param {Attributes} attributes
 * @param {...Child} label
 */
export function cite(selector, citation, attributes, ...label) {
  const onclick = ({ currentTarget }) => openSource(citation, currentTarget);
  return h(selector, { type: "button", key: `cite ${citation.id ?? citation.source}`, ...attributes, onclick }, label);
}

export function closeSource() {
  panel.close();
}

/**
 * @param {Citation} citation
 * @param {HTMLElement} from Gets the focus back.
 */
export function openSource(citation, from) {
  opener?.classList.remove("opened");
  opener = from;
  from.classList.add("opened");
  const region = { tabindex: 0, role: "region", "aria-label": "The source's content" };
  const body = h(".viewer-body", region, h("p.loading.muted", "Opening…"));
  const [head, tools, news] = [h(".viewer-head"), h(".viewer-tools.cluster.spread"), h(".news", { role: "status" })];
  const { id, source, cell, locator, page = locator?.page } = citation;
  const request = { id, source, cell, locator, page, quote: cut(citation.quote), query: cut(citation.query) };
  let isCitation = id != null;
  let shown, shownId, way;

  async function fetchAgain() {
    // The passage that is shown knows where its file has been moved, even if the cited one is gone.
    const same = shownId && (await call("passage", { id: shownId, before: 0, after: 0 }).catch(() => null));
    if (same) request.source = same.source;
    return call("passage", { ...request, layout: true, before: REACH, after: REACH });
  }

  const load = latest(fetchAgain, (found, error) => {
    const print = JSON.stringify(error?.message ?? found);
    if (!body.isConnected || print === shown || (shown && error?.type === "unreachable")) return;
    if (error) showWithout(error);
    else show(found);
    [shown, shownId] = [print, found?.id];
  });

  function showWithout(error) {
    fill(tools);
    fill(news);
    // A PDF that is not in the library, such as a posting, has pages all the same.
    if (request.id == null && /\.pdf$/i.test(source))
      pages(body, tools, { source, quote: request.quote, page: page ?? 1 });
    else fill(body, problem(error));
  }

  function show(found) {
    const cited = found.passages.find((each) => each.id === found.id);
    const span = found.quote_span ?? found.similar_span;
    const isMarked = Boolean(span) || (isCitation && found.id === id);
    const quote = span ? [...cited.content].slice(...span).join("") : found.notice ? "" : request.quote;
    const isAsCited = !shown && (id == null || found.id === id);
    const onPage = { source: found.source, page: (isAsCited && page) || cited.locator.page };
    const facts = joined(shortPath(found.source), !found.date_is_guess && day(found.source_date));
    drawHead(head, found.source, found.title, facts);
    const lost = !found.quote_span && isCitation && request.quote && prose("blockquote.clamp", request.quote);
    fill(news, found.notice && notice("warn", h("p", found.notice), lost));
    function showAs(chosen) {
      way = chosen;
      const [within, controls, scrolled] = [h(""), h(".pager.row.soft.small"), body.scrollTop];
      redraw(tools, found.has_pictures && [segments(["Page", "Text"], way, showAs), controls]);
      fill(body, within);
      if (way === "Page") return pages(within, controls, { ...onPage, quote, passage: isMarked ? cited.content : "" });
      text(within, found, request, isMarked);
      if (shown && !isMarked) body.scrollTop = scrolled;
    }
    // On a picture, a cell could not be told from others that read alike.
    showAs(found.has_pictures ? (way ?? (cell ? "Text" : "Page")) : "Text");
    // With an id, the daemon says what has become of the words. Those that were never there cannot be missed.
    if (span) request.id ??= found.id;
    else if (!found.notice) request.quote = "";
    isCitation ||= Boolean(span);
  }

  drawHead(head, source, baseName(source));
  fill(panel, head, tools, news, body, following(load));
  if (!panel.open) showPanel();
  body.focus();
  load();
}

function drawHead(head, source, title, facts) {
  const save = download(source, null, "button.quiet.square");
  save.title = save.ariaLabel = "Download the file";
  const close = iconButton("close", "Close the source", { onclick: closeSource });
  redraw(head, h("", prose("h2", title), facts && h("p.facts", facts)), save, close);
}

panel.addEventListener("close", () => {
  if (panel.open) return;
  opener?.classList.remove("opened");
  const isLost = document.activeElement === document.body || panel.contains(document.activeElement);
  if (isLost) (opener?.isConnected ? opener : (keyed(document.body, opener?.dataset.key) ?? byId("view"))).focus();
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
