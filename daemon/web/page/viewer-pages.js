// A PDF's or a scan's page as a picture, with the citation laid over it.

import { call } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { newest } from "./live.js";
import { iconButton, problem } from "./widgets.js";

const WIDTH = 1500;

export function pages(body, controls, wish) {
  let zoomed = false;
  const load = (page, ocr = false) => {
    body.classList.add("waiting");
    const cited = page === wish.page ? wish : { source: wish.source };
    return call("page_picture", { ...cited, page, width: WIDTH, ocr }).then((picture) => ({ ...picture, ocr }));
  };
  const turnTo = newest(load, (picture, error) => {
    body.classList.remove("waiting");
    if (!body.isConnected) return;
    if (error) return fill(body, problem(error));
    fill(body, remark(picture), sheet(picture));
    drawControls(picture);
    reveal();
    if (picture.ocr_may_help) turnTo(picture.page, true);
  });

  function remark(picture) {
    const isWanted = picture.page === wish.page && (wish.passage || wish.quote);
    if (!isWanted || picture.passage.length || picture.quote.length) return null;
    const words = picture.ocr_may_help
      ? "Finding the passage on this scan…"
      : "The passage is on this page, but could not be marked.";
    return h("p.remark", { role: "status" }, words);
  }

  function sheet(picture) {
    const { width, height } = picture;
    const image = h("img", {
      src: `data:${picture.media_type};base64,${picture.base64}`,
      alt: `Page ${picture.page}`,
      width,
      height,
    });
    const [faint, strong] = picture.quote.length ? [picture.passage, picture.quote] : [[], picture.passage];
    const boxes = [h(".boxes.faint", faint.map(box)), h(".boxes.strong", strong.map(box))];
    return h(zoomed ? ".sheet.zoomed" : ".sheet", image, boxes);
  }

  function drawControls({ page, pages: last }) {
    const step = (symbol, label, to) =>
      iconButton(symbol, label, {
        "aria-disabled": to < 1 || to > last,
        onclick: () => to >= 1 && to <= last && turnTo(to),
      });
    const back =
      page !== wish.page && h("button.link", { onclick: () => turnTo(wish.page) }, `Back to page ${wish.page}`);
    const zoom = iconButton("zoom", "Zoom", { "aria-pressed": zoomed, onclick: toggleZoom });
    const position = h("span", { "aria-live": "polite" }, `Page ${page} of ${last}`);
    redraw(
      controls,
      back,
      step("left", "Previous page", page - 1),
      position,
      step("right", "Next page", page + 1),
      zoom,
    );
  }

  function toggleZoom({ currentTarget }) {
    currentTarget.ariaPressed = zoomed = !zoomed;
    body.querySelector(".sheet")?.classList.toggle("zoomed", zoomed);
    reveal();
  }

  function reveal() {
    const first = body.querySelector(".strong span");
    if (first) first.scrollIntoView({ block: "center", inline: "center" });
    else body.closest(".viewer-body").scrollTo(0, 0);
  }

  fill(body, h("p.loading", "Drawing the page…"));
  turnTo(wish.page);
}

function box([left, top, right, bottom]) {
  const share = (value) => `${value * 100}%`;
  return h("span", {
    style: { left: share(left), top: share(top), width: share(right - left), height: share(bottom - top) },
  });
}
