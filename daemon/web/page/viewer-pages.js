// A PDF's or a scan's page as a picture, with the citation laid over it.

import { call } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { latest } from "./live.js";
import { iconButton } from "./widgets/controls.js";
import { problem } from "./widgets/status.js";

const WIDTH = 1500;

/**
 * @param {HTMLElement} body
 * @param {HTMLElement} controls
 * @param {{source: string, page: number, quote?: string, passage?: string}} citation
 */
export function pages(body, controls, citation) {
  let zoomed = false;
  const load = (page, ocr = false) => {
    body.classList.add("waiting");
    const cited = page === citation.page ? citation : { source: citation.source };
    return call("page_picture", { ...cited, page, width: WIDTH, ocr }).then((picture) => ({ ...picture, ocr }));
  };
  const turnTo = latest(load, (picture, error) => {
    body.classList.remove("waiting");
    if (!body.isConnected) return;
    if (error) return fill(body, problem(error));
    fill(body, remark(picture), sheet(picture));
    drawControls(picture);
    reveal();
    if (picture.ocr_may_help) turnTo(picture.page, true);
  });

  function remark(picture) {
    const isWanted = picture.page === citation.page && (citation.passage || citation.quote);
    if (!isWanted || picture.passage.length || picture.quote.length) return null;
    const words = picture.ocr_may_help
      ? "Finding the passage on this scan…"
      : "The passage is on this page, but could not be marked.";
    return h("p.remark.small", { role: "status" }, words);
  }

  function sheet(picture) {
    const { width, height, media_type: type, base64, page } = picture;
    const image = h("img", { src: `data:${type};base64,${base64}`, alt: `Page ${page}`, width, height });
    const [faint, strong] = picture.quote.length ? [picture.passage, picture.quote] : [[], picture.passage];
    const boxes = [h(".boxes.faint", faint.map(box)), h(".boxes.strong", strong.map(box))];
    return h(zoomed ? ".sheet.zoomed" : ".sheet", image, boxes);
  }

  function drawControls({ page, pages: last }) {
    const step = (symbol, label, to) => {
      const exists = to >= 1 && to <= last;
      return iconButton(symbol, label, { "aria-disabled": !exists, onclick: () => exists && turnTo(to) });
    };
    const back = h("button.link", { onclick: () => turnTo(citation.page) }, `Back to page ${citation.page}`);
    const zoom = iconButton("zoom", "Zoom", { "aria-pressed": zoomed, onclick: toggleZoom });
    const position = h("span", { "aria-live": "polite" }, `Page ${page} of ${last}`);
    const pager = [step("left", "Previous page", page - 1), position, step("right", "Next page", page + 1)];
    redraw(controls, page !== citation.page && back, pager, zoom);
  }

  function toggleZoom({ currentTarget }) {
    zoomed = !zoomed;
    currentTarget.ariaPressed = zoomed;
    body.querySelector(".sheet")?.classList.toggle("zoomed", zoomed);
    reveal();
  }

  function reveal() {
    const first = body.querySelector(".strong span");
    if (first) first.scrollIntoView({ block: "center", inline: "center" });
    else body.closest(".viewer-body")?.scrollTo(0, 0);
  }

  fill(body, h("p.loading.muted", "Drawing the page…"));
  turnTo(citation.page);
}

function box([left, top, right, bottom]) {
  const share = (value) => `${value * 100}%`;
  const style = { left: share(left), top: share(top), width: share(right - left), height: share(bottom - top) };
  return h("span", { style });
}
