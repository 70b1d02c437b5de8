// What an assistant may do is part of its own settings, so that it cannot raise its grants. This words them.

import { call, desk } from "../../api.js";
import { fill, h } from "../../dom.js";
import { loadCatalog, projectTitle } from "../../projects.js";
import { action, field, select, toast } from "../../widgets/controls.js";
import { section } from "../../widgets/layout.js";
import { problem } from "../../widgets/status.js";

const ACCESS = {
  "--read-only": "Only read",
  "": "Read, and keep notes of its own",
  "--allow-writing": "Read, and change decisions, runs and files",
};
const ABOUT =
  "An assistant such as Claude Desktop or Cursor can search this desk over MCP. Whatever it reads goes to its provider.";

export function assistantsTab() {
  const body = h("");
  Promise.all([call("program"), loadCatalog()]).then(
    ([{ command }, { projects }]) => fill(body, grants(command, projects)),
    (error) => fill(body, problem(error)),
  );
  return section("Connect an assistant", body);
}

function grants(program, projects) {
  const [command, ...words] = program;
  const access = select({}, ACCESS);
  const scope = select({}, [["", "All projects"], ...projects.map(({ name }) => [name, projectTitle(name)])]);
  const jobs = h("input", { type: "checkbox" });
  const text = h("pre");
  function write() {
    jobs.disabled = Boolean(scope.value);
    const flags = [access.value, scope.value ? `--project=${scope.value}` : jobs.checked && "--allow-jobs"];
    const args = [...words, "mcp", "--desk", desk.status?.desk, ...flags.filter(Boolean)];
    text.textContent = JSON.stringify({ mcpServers: { dropdesk: { command, args } } }, null, 2);
  }
  write();
  const copy = () => navigator.clipboard.writeText(text.textContent).then(() => toast("Copied."));
  const copying = h(
    ".cluster.spread",
    "Paste this where the assistant asks for an MCP server.",
    action("button", {}, copy, "Copy"),
  );
  const choices = h(".fields", field("It may", access), field("It sees", scope));
  const seesJobs = h("label.row", jobs, "It also sees postings, CVs and letters");
  return h(".card.padded", { onchange: write }, h("p.soft", ABOUT), choices, seesJobs, copying, text);
}
