// "That's it" and "Wrong", for an answer or a passage.

import { call } from "../../api.js";
import { h } from "../../dom.js";
import { icon } from "../../icons.js";
import { action } from "../../widgets/controls.js";

const VERDICTS = { right: ["check", "That’s it"], wrong: ["close", "Wrong"] };
const NOTES = { right: "Kept for evaluations.", wrong: "Listed under Health." };

/** @typedef {(cited: {id: number, quote: string, cell?: Api.CellName | null}, offered?: string[]) => Child} Judge */

/**
 * Returns what draws the buttons. Pressing the pressed one takes it back.
 * @param {{query: string, project: string[]}} asked
 * @param {Api.Feedback[]} items What has been said of it.
 * @returns {Judge}
 */
export function verdicts(asked, items) {
  return ({ id, quote, cell }, offered = Object.keys(VERDICTS)) => {
    const isMeant = (item) =>
      item.passage_id === id &&
      (item.quote.includes(quote) || quote.startsWith(item.quote)) &&
      (!cell || cell.row.split(", ").every((name) => item.quote.includes(name)));
    let own = items.findLast(isMeant);
    const note = h("span.muted", { role: "status" });
    const buttons = offered.map((verdict) => {
      const [symbol, label] = VERDICTS[verdict];
      return action("button.quiet", { value: verdict }, () => say(verdict), icon(symbol), label);
    });

    async function say(verdict) {
      const takenBack = own?.verdict === verdict ? own : null;
      const request = takenBack ? { mark: takenBack.mark, verdict: "none" } : { ...asked, id, quote, cell, verdict };
      const said = await call("feedback", /** @type {Api.Sent.FeedbackRequest} */ (request));
      own = takenBack ? undefined : said.items.at(-1);
      note.textContent = takenBack ? "Taken back." : NOTES[verdict];
      press();
    }
    function press() {
      for (const button of buttons) button.ariaPressed = String(button.getAttribute("value") === own?.verdict);
    }

    press();
    return h(".verdicts.cluster.small", { role: "group", "aria-label": "Your verdict" }, buttons, note);
  };
}
