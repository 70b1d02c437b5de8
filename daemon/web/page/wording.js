// The daemon words its messages for a terminal, with commands, settings and forms in them.
// Here each of those becomes the name of the control that does the same, and a link to it.

import { GROUPS, SETTING_NAMES } from "./setting-names.js";

/** @typedef {string | {label: string, href: string} | {code: string}} Part */

/** By a command's first words. The longest that fits counts. */
const CONTROLS = {
  ask: ["Search", "search"],
  backup: ["Back up", "settings/backup"],
  coach: ["Coach Mode", "health"],
  decisions: ["the Decisions view", "decisions"],
  "decisions reject": ["Reject", "decisions"],
  "decisions set": ["Set the status", "decisions"],
  "decisions supersede": ["Supersede", "decisions"],
  dispatch: ["Other folders", "desk"],
  doctor: ["the check-up", "settings/checks"],
  feedback: ["the Health view", "health"],
  files: ["the Desk", "desk"],
  git: ["Add a repository", "desk"],
  health: ["the Health view", "health"],
  jobs: ["the Jobs view", "jobs"],
  letter: ["Write again", "jobs"],
  logs: ["the log", "settings/log"],
  mcp: ["Assistants", "settings/assistants"],
  pause: ["Pause", "desk"],
  profile: ["Your details", "jobs/profile"],
  reindex: ["Read again", "desk"],
  research: ["the Literature view", "runs"],
  "research new": ["New run", "runs"],
  restore: ["Restore", "settings/backup"],
  resume: ["Resume", "desk"],
  retry: ["Retry", "desk"],
  right: ["That’s it", "search"],
  search: ["Search", "search"],
  status: ["the Desk", "desk"],
  unwatch: ["Stop watching", "desk"],
  watch: ["Watch a folder", "desk"],
  wrong: ["Wrong", "search"],
};
const FORMS = {
  "dropdesk.toml": "the settings",
  "job.toml": "“Correct the posting”",
  "applicant.toml": "`dropdesk profile`",
  "run_config.json": "“Edit the run”",
};
const FOLDERS = {
  "inbox/": "the library",
  "inbox/library": "the library",
  "inbox/jobs": "Jobs",
  "inbox/profile": "your profile",
  "inbox/questions": "Questions",
  "config/": "“Edit the run”",
  "imports/": "the run",
  "downloads/": "the run",
};
const OUTPUTS = { letter: "The letter in", print: "The printable letter in", runs: "The run" };

/** @type {[RegExp, any][]} Applied in this order. */
const REWRITES = [
  // Sentences that only a terminal or a program has a use for.
  [
    /(?<=^|\. )[^.`]*(?:\bdocs\/[a-z/]+\.md (?:says|shows)|\/openapi\.json lists|the command line|\b(?:with|needs) --[a-z-]+)[^.]*\. ?/g,
    "",
  ],
  [/ with `(?:sudo|brew) [^`]*`/g, ""],
  [/,? and run `dropdesk run[^`]*`/g, ""],
  [/ with `dropdesk run[^`]*`/g, ""],
  [/`dropdesk run[^`]*`/g, "dropdesk"],
  [/(?<!`)`(dropdesk \w+)` (that|its) folder/g, "use `$1` on $2 folder"],
  [/\b(?:(R)un|run|say)(?= `dropdesk (?!page))/g, (_, capital) => (capital ? "Use" : "use")],
  [/under \[(\w+)\] in dropdesk\.toml/g, (_, group) => `under \`[${group}]\` in dropdesk.toml`],
  [/\b[Ss]et ([\w.]+) = "([^"]*)"/g, (all, key, value) => `${all.slice(0, 3)} \`${key}\` to “${value}”`],
  [/(?<![`\w./])(?:limits|reading|scan|model)\.\w+/g, (key) => (key in SETTING_NAMES ? `\`${key}\`` : key)],
  [
    /(?<=^|\s)`?(?:\/?(?:[^\s/`]+\/)*)(dropdesk\.toml|job\.toml|applicant\.toml|run_config\.json)(?!\.?\w)`?/g,
    formNamed,
  ],
  [
    /(?<=\b(?:in|into|to) )`?(inbox\/(?:library|jobs|profile|questions)?|(?:config|imports|downloads)\/)`?(?=[.,]?(?: |$))/g,
    (_, folder) => FOLDERS[folder],
  ],
  [/\bpaste the text into a \.txt file/g, "use “Paste a posting”"],
  [/\bdelete it to start afresh/g, "start afresh"],
  [/The output `(letter|print|runs)[:/]([^`]*)`/g, (_, kind, name) => `${OUTPUTS[kind]} “${name}”`],
  [/(?<=\bno) (\w+) `[a-z_]*[0-9a-f]{8,}`/gi, " such $1"],
  [/`(?:[a-z]+_)?[0-9a-f]{12,}`/g, "that"],
  // Failures that an earlier version recorded end in the name of an exception.
  [/ \((?:BadZipFile|error|\w*(?:Error|Exception))\)(?=\.(?: |$))/g, ""],
];

function formNamed(_, name, at, text) {
  return opensSentence(text.slice(0, at)) ? capital(FORMS[name]) : FORMS[name];
}

const opensSentence = (before) => /^$|[.!?] $/.test(before);
const capital = (words) => words.replace(/^./, (first) => first.toUpperCase());

/**
 * @param {string} text
 * @returns {Part[]}
 */
export function worded(text) {
  const rewritten = REWRITES.reduce((words, [pattern, to]) => words.replace(pattern, to), text).trimEnd();
  const pieces = rewritten.split(/`([^`]+)`/);
  return pieces.map((piece, at) => (at % 2 ? named(piece, pieces.slice(0, at).join("")) : piece)).filter(Boolean);
}

/** @returns {Part} */
function named(code, before) {
  const cased = opensSentence(before) ? capital : (words) => words;
  const [program, first, second] = code.split(" ");
  const control = program === "dropdesk" && (CONTROLS[`${first} ${second}`] ?? CONTROLS[first]);
  if (Array.isArray(control)) return { label: cased(control[0]), href: `#/${control[1]}` };
  // What follows one of these words is the user's own, whatever it looks like.
  if (/\b(?:project|type|tag|run|paper|matches|match|tone|database|has|with) $/.test(before) && !code.includes("."))
    return `“${code}”`;
  const key = code.replace(/^\[(\w+)\]$/, "$1");
  const isSetting = /[.[]/.test(code) || code === "state_dir";
  const setting = isSetting && [SETTING_NAMES, GROUPS].find((names) => Object.hasOwn(names, key))?.[key];
  if (setting) return { label: setting, href: `#/settings?find=${key}` };
  if (/^[a-z]+(?:[_.][a-z]+|\.\d+|\[\d+\])*$/.test(code) && !/\.(?:md|pdf|txt|json|csv|csl)$/.test(code))
    return `“${cased(fieldName(code))}”`;
  return { code };
}

/** `options.max_words` gives "max words". */
const fieldName = (code) => (code.match(/[a-z_]+/g)?.at(-1) ?? code).replaceAll("_", " ");
