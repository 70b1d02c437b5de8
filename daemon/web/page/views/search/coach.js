// Coach Mode's suggestions after an answer, and those that it holds back.

import { call } from "../../api.js";
import { byId, h, message } from "../../dom.js";
import { baseName, counted, day } from "../../format.js";
import { cite } from "../../viewer.js";
import { action, toast } from "../../widgets/controls.js";
import { disclosure } from "../../widgets/layout.js";
import { notice } from "../../widgets/status.js";

/**
 * @param {Api.AskResult} answer
 * @returns {Child}
 */
export function drawAdvice({ suggestions, resting }) {
  const until = day(resting.map((each) => each.until).sort()[0]);
  const pause = `Coach Mode is holding back ${counted(resting.length, "tip")} until ${until}, as you had one like it lately`;
  const held = resting.map((each) => notice("info", body(each)));
  return [
    suggestions.map((each) => dismissible(each, suggestions)),
    resting.length > 0 && disclosure("resting", pause, held, "details.after"),
  ];
}

function body({ id, text, why, evidence }, ...buttons) {
  const file = (source) => cite("button.link", { source }, { key: `${id} ${source}` }, baseName(source));
  return [h("p", message(text)), h("p.muted", why), h(".means.cluster.small", evidence.map(file), buttons)];
}

function dismissible(suggestion, suggestions) {
  async function dismiss() {
    const { until } = await call("coach_dismiss", { suggestion: suggestion.id });
    suggestions.splice(suggestions.indexOf(suggestion), 1); // or the next redraw would bring it back
    element.remove();
    byId("view").focus({ preventScroll: true });
    toast(`No more tips of this kind until ${day(until)}.`);
  }
  const element = notice("info", body(suggestion, action("button.link", {}, dismiss, "Dismiss")));
  return element;
}
