// What is shown of a paper wherever it stands, and what can be done with it.

import { call, Refusal, upload } from "../../api.js";
import { h, message } from "../../dom.js";
import { counted, joined } from "../../format.js";
import { icon } from "../../icons.js";
import { changed } from "../../live.js";
import { cite } from "../../viewer.js";
import { action, field, formDialog, toast } from "../../widgets/controls.js";
import { badge } from "../../widgets/status.js";

const MAX_AUTHORS = 3;
const USUAL_REASONS = [
  "Off the topic",
  "Wrong population",
  "Wrong intervention",
  "Wrong outcome",
  "Wrong study design",
];

/** @typedef {"in" | "maybe" | "out"} Decision */
/** @typedef {"abstract" | "full_text"} Stage */

/** @type {Record<Decision, {tone: Tone, symbol: string, abstract: string, full_text: string}>} */
export const DECISIONS = {
  in: { tone: "good", symbol: "check", abstract: "In", full_text: "Include" },
  maybe: { tone: "warn", symbol: "question", abstract: "Maybe", full_text: "Maybe" },
  out: { tone: "bad", symbol: "close", abstract: "Out", full_text: "Exclude" },
};

/**
 * The user's own first, and then the usual ones.
 * @param {(string | null | undefined)[]} given
 */
export function reasonsWith(given) {
  const all = [...given, ...USUAL_REASONS].filter((reason) => typeof reason === "string");
  return [...Map.groupBy(all, (reason) => reason.toLowerCase()).values()].map(([first]) => first);
}

/** @param {Api.PaperItem} paper */
export function facts(paper) {
  const surnames = paper.authors.slice(0, MAX_AUTHORS).map((author) => author.split(",")[0]);
  const names = surnames.join(", ") + (paper.authors.length > MAX_AUTHORS ? " et al." : "");
  const citations = paper.citations != null && counted(paper.citations, "citation");
  const remarks = [
    paper.retracted && badge("retracted", "bad"),
    paper.excluded && paper.excluded !== "retracted" && badge(`left out: ${paper.excluded}`, "warn"),
    paper.kind === "preprint" && badge("preprint"),
  ].map((remark) => remark && [" ", remark]);
  return h(
    "p.facts",
    joined(names, paper.year, paper.venue, citations, paper.source_id, paper.found_via.slice(0, 3)),
    remarks,
  );
}

/** @param {Api.PaperItem} paper */
export function links({ source_id: id, pdf, links: addresses, download }) {
  const safe = Object.entries(addresses).filter(([, href]) => /^https?:\/\//i.test(href));
  const link = ([label, href]) => h("a", { href, key: `${label} ${id}`, target: "_blank", rel: "noreferrer" }, label);
  const missing = download?.reason && h("span.muted", message(`No PDF: ${download.reason}`));
  return h(
    "p.links.cluster.small",
    pdf && cite("button.link", { source: pdf }, {}, "Read the PDF"),
    safe.map(link),
    missing,
  );
}

/**
 * @param {string} id
 * @param {Stage} stage
 * @param {string | null | undefined} chosen
 * @param {(decision: Decision) => unknown} choose
 */
export function markButtons(id, stage, chosen, choose) {
  const button = ([decision, look]) => {
    const { tone, symbol, [stage]: label } = look;
    const attributes = { key: `${stage} ${id} ${decision}`, "aria-pressed": chosen === decision };
    return action(`button.${tone}`, attributes, () => choose(decision), icon(symbol), label);
  };
  return h("span.marks", { role: "group", "aria-label": `Mark ${id}` }, Object.entries(DECISIONS).map(button));
}

/**
 * Ask for the reason and the note that go with a mark, and make it. PRISMA wants a reason for each full text left out.
 * @param {Api.Operations["research_mark"]["request"]} request
 * @param {Api.PaperItem} paper
 * @param {string[]} reasons
 * @param {() => unknown} onDone
 */
export function markWithReason(request, { source_id: id, title, mark }, reasons, onDone) {
  const [isFullText, isOut] = [request.stage === "full_text", request.decision === "out"];
  const value = (isFullText ? mark?.full_text_reason : mark?.reason) ?? "";
  const reason = h("input", { name: "reason", value, list: "reasons", maxlength: 200, required: isFullText });
  const note = h("textarea", { name: "note", value: mark?.note ?? "", rows: 3, maxlength: 5000 });
  const body = [
    h("p.soft", { dir: "auto" }, title),
    isOut && field("Reason", [reason, reasonList(reasons)]),
    field("Note", note),
  ];
  formDialog(isOut ? `Why is ${id} out?` : `A note on ${id}`, body, "Save", async (values) => {
    await call("research_mark", { ...request, ...values });
    await onDone();
  });
}

/** @param {string[]} reasons */
export function reasonList(reasons) {
  return h("datalist", { id: "reasons" }, ...reasons.map((value) => h("option", { value })));
}

/**
 * @param {string} run
 * @param {Api.PaperItem} paper
 */
export function attachPdf(run, { source_id: id, title }) {
  const picker = h("input", { type: "file", required: true, accept: ".pdf,application/pdf" });
  formDialog(`The PDF of ${id}`, [h("p.soft", { dir: "auto" }, title), field("PDF", picker)], "Attach", async () => {
    const [file] = picker.files ?? [];
    if (!(await file.slice(0, 1024).text()).includes("%PDF-")) throw notPdf(file.name);
    const { path } = await upload(`runs/${run}/downloads/${file.name}`, file, { if_taken: "keep_both" });
    await call("research_attach", { run, file: path, paper: id });
    toast(`Attached to ${id}.`);
    changed();
  });
}

const notPdf = (name) =>
  new Refusal({ error: `${name} is not a PDF.`, hints: ["It may be a login page that was saved as one."] });
