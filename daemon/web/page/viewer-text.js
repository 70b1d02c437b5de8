// A document as the text that dropdesk read, scrolled to the citation.

import { call } from "./api.js";
import { fill, h, layered, struckLayers } from "./dom.js";
import { action } from "./widgets/controls.js";
import { prose } from "./widgets/layout.js";

const MORE = 30;
const ROW = "p.cells.small";
const KINDS = { code: "pre", list_item: "p.item", table_header: `${ROW}.head`, table_row: ROW, caption: "p.muted" };

/**
 * @param {HTMLElement} body
 * @param {Api.Surroundings} found
 * @param {{query?: string}} request
 * @param {boolean} isCitation Whether to mark the passage that was found.
 */
export function text(body, found, request, isCitation) {
  const quoted = found.quote_span ?? found.similar_span;
  let { passages, more_before: moreBefore, more_after: moreAfter } = found;

  async function extend(backwards) {
    const edge = passages[backwards ? 0 : passages.length - 1].id;
    const reach = backwards ? { before: MORE, after: 0 } : { before: 0, after: MORE };
    const next = await call("passage", { id: edge, query: request.query, layout: true, ...reach });
    const added = next.passages.filter((each) => each.id !== edge);
    passages = backwards ? [...added, ...passages] : [...passages, ...added];
    [moreBefore, moreAfter] = backwards ? [next.more_before, moreAfter] : [moreBefore, next.more_after];
    draw();
    body.querySelector(`[data-passage="${edge}"]`)?.scrollIntoView({ block: backwards ? "center" : "nearest" });
    /** @type {HTMLElement | null} */ (body.closest(".viewer-body"))?.focus({ preventScroll: true });
  }

  function draw() {
    const earlier = moreBefore && action("button.more", {}, () => extend(true), "Show what comes before");
    const later = moreAfter && action("button.more", {}, () => extend(false), "Show what follows");
    const drawn = passages.map((each, index) => passage(each, passages[index - 1]));
    fill(body, h("article.reading", earlier, drawn, later));
  }

  function passage(each, previous) {
    const isCited = isCitation && each.id === found.id;
    const [characters, { page, cell }] = [[...each.content], each.locator];
    const layers = [
      ["mark.quoted", isCited && quoted ? [quoted] : []],
      ...struckLayers(characters, each.struck),
      ["mark", each.marks],
    ];
    // A table's header is repeated in each of its passages, so that each makes sense alone.
    const isRepeated = ([, , kind], index) =>
      !index && kind === "table_header" && previous?.blocks.at(-1)[2] === "table_row";
    const blocks = each.blocks.filter((block, index) => isCited || !isRepeated(block, index));
    const drawn = blocks.map(([start, end, kind]) => {
      const cells = kind.startsWith("table_") && cellsOf(characters, start, end);
      const content = cells
        ? cells.map((span) => h("span", layered(characters, layers, ...span)))
        : layered(characters, layers, start, end);
      return prose(KINDS[kind] ?? "p", content);
    });
    return [
      page && page !== previous?.locator.page && h("p.break.row", `Page ${page}`),
      cell && cell !== previous?.locator.cell && h("p.break.row", `Cell ${cell}`),
      headings(each, previous),
      h(isCited ? ".passage.cited" : ".passage.soft", { "data-passage": each.id }, drawn),
    ];
  }

  function headings(each, previous) {
    const [own, before] = [each.headings, previous?.headings ?? found.title].map((path) => path.split(" > "));
    const fresh = own.filter((name, depth) => !before.includes(name) && (depth || !found.title.startsWith(name)));
    return fresh.map((name) => prose("h3", name));
  }

  draw();
  (body.querySelector("mark.quoted") ?? body.querySelector(".cited"))?.scrollIntoView({ block: "center" });
}

/** The spans between a row's bars. Markdown also puts one at either end. */
function cellsOf(characters, start, end) {
  const isFramed = characters[start] === "|" && characters[end - 1] === "|" && end - start > 1;
  const [first, last] = isFramed ? [start + 1, end - 1] : [start, end];
  const isBar = (at) =>
    characters[at] === "|" && (isFramed ? characters[at - 1] !== "\\" : at === first || characters[at - 1] === " ");
  const bars = Array.from({ length: last - first }, (_, index) => first + index).filter(isBar);
  return [first - 1, ...bars].map((bar, index) => [bar + 1, bars[index] ?? last]);
}
