// Search and ask: the box, and what is loaded when.

import { all, h, redraw } from "../../dom.js";
import { following } from "../../following.js";
import { icon } from "../../icons.js";
import { latest } from "../../live.js";
import { setAddress } from "../../routing.js";
import { closeSource } from "../../viewer.js";
import { action } from "../../widgets/controls.js";
import { problem } from "../../widgets/status.js";
import { filterBar } from "./filters.js";
import { find } from "./finding.js";
import { drawFound, spoken } from "./results.js";
import { welcome } from "./welcome.js";

const MORE = 30;
const QUESTION = /\?\s*$|^(who|what|when|where|why|which|how|wer|was|wann|wo|warum|welche[mnrs]?|wie)\s/i;

/** @param {Options} given */
export function searchView({ again, ...given }) {
  let options = given;
  let shown, lastFilter;
  const results = h(".results");
  const said = h("p.sr-only", { role: "status" });
  const box = h("input", { id: "query", name: "q", type: "search", dir: "auto", autocomplete: "off", autofocus: true });
  box.value = options.q ?? "";
  box.placeholder = box.ariaLabel = "Search, or ask a question";
  const button = (verb) => h("button", { type: "button", onclick: () => submit(verb === "Ask") }, verb);
  const [searching, asking] = [button("Search"), button("Ask")];
  const filters = filterBar(() => options, refine);
  const searchbox = h(".searchbox.card.row", icon("search"), box, searching, asking);
  const form = h("form", { role: "search", onsubmit: (event) => event.preventDefault() }, searchbox, filters.element);

  /** The button that Enter would press stands out. */
  function emphasise(isQuestion = QUESTION.test(box.value)) {
    asking.className = isQuestion ? "primary" : "quiet";
    searching.className = isQuestion ? "quiet" : "primary";
  }

  function submit(isQuestion) {
    lastFilter = null;
    go({ q: box.value, ask: isQuestion ? "1" : "" }, true);
    emphasise(isQuestion);
    run({ remember: true });
  }

  /** Narrowing a question is not asking it again, and changes to one filter are one step of the Back button. */
  function refine(name) {
    if (box.value !== (options.q ?? "")) return submit(QUESTION.test(box.value));
    go({}, name !== lastFilter);
    lastFilter = name;
    run({ remember: name === "coach" && options.coach !== "off" });
  }

  function go(change, isNewStep) {
    options = { ...filters.values(), q: options.q, ask: options.ask, ...change };
    setAddress("search", null, options, isNewStep);
    closeSource();
  }

  function showMore() {
    setAddress("search", null, Object.assign(options, { k: shown.k + MORE }));
    return run();
  }

  let [loading, isOutdated] = [false, false];
  async function load({ remember = false, quietly = false } = {}) {
    loading = true;
    results.classList.toggle("waiting", !quietly);
    const onOutdated = () => loading && results.classList.add("waiting");
    return options.q?.trim() ? find(options, remember, shown, onOutdated) : null;
  }

  const run = latest(load, (found, error) => {
    loading = false;
    results.classList.remove("waiting");
    if (error) redraw(results, problem(error));
    else if (!found) redraw(results, welcome());
    else if (JSON.stringify(found) !== JSON.stringify(shown)) {
      const more = action("button.more", { key: "more" }, showMore, "More passages");
      redraw(results, drawFound(found, found.hits.length === found.k && more));
    }
    said.textContent = found ? spoken(found) : "";
    shown = found;
    if (isOutdated) follow();
  });

  /** It waits for what the user has asked for, whose suggestions would be lost if it were overtaken. */
  function follow() {
    isOutdated = loading;
    if (!loading && options.q?.trim()) run({ quietly: true });
  }

  box.oninput = () => emphasise();
  box.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) submit(QUESTION.test(box.value));
  };
  form.onkeydown = results.onkeydown = moveFocus;
  emphasise(Boolean(options.ask));
  if (again) setAddress("search", null, options);
  run({ remember: Boolean(again) }); // coming back to a search is not asking it again
  return [h("h1.sr-only", "Search"), form, said, results, following(follow)];
}

/** The arrow keys go from the box through the hits. */
function moveFocus(event) {
  const stops = all(document, "#query, .answer .source, .hit-title");
  const [position, step] = [stops.indexOf(event.target), { ArrowDown: 1, ArrowUp: -1 }[event.key]];
  if (position < 0 || !step) return;
  event.preventDefault();
  stops[position + step]?.focus();
}
