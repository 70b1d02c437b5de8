// Whether the stores agree and the machine suits, with the repairs.

import { call } from "../../api.js";
import { h, message, redraw } from "../../dom.js";
import { capital, counted } from "../../format.js";
import { changed, latest } from "../../live.js";
import { action, formDialog, toast } from "../../widgets/controls.js";
import { actions, placeholder, section, table } from "../../widgets/layout.js";
import { badge, problem } from "../../widgets/status.js";

const TONES = { ok: "good", repaired: "good", warning: "warn", problem: "bad" };

export function checksTab() {
  const results = h("", placeholder("Checking…"));
  const repair = action("button.primary", { hidden: true }, () => check(true), "Repair");
  const again = action("button", {}, () => check(false), "Check again");
  // Not live: on a large desk, a check reads the whole database.
  const check = latest(
    (mends) => call("doctor", { repair: mends }),
    (found, error) => {
      const hadFocus = document.activeElement === repair;
      repair.hidden = !found?.checks.some((each) => each.repairable);
      if (hadFocus && repair.hidden) again.focus();
      redraw(results, error ? problem(error) : drawChecks(found.checks));
      changed();
    },
  );
  check(false);
  const readAgain = h("button", { onclick: confirmReindex }, "Read all files again…");
  return section("Stores and machine", results, actions(readAgain, again, repair));
}

function drawChecks(checks) {
  const row = ({ name, level, message: text }) => [capital(name), message(text), badge(level, TONES[level])];
  return table({ Check: "name nowrap", Finding: "main", State: "" }, checks.map(row));
}

function confirmReindex() {
  const text = "Everything stays searchable meanwhile, and keeps your marks. A large library takes a while.";
  formDialog("Read all files again?", h("p.soft", text), "Read again", async () => {
    toast(`Queued ${counted((await call("reindex")).queued, "file")} again.`);
    changed();
  });
}
