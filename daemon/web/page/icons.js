import { svg } from "./dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const PATHS = {
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5 20 20`,
  desk: "M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5",
  library: "M4 4h4v16H4zM8 7h4v13H8zM13.5 7.5l3.5-1 3.5 12.5-3.5 1z",
  decisions: "M12 21V3M12 5h6l2.5 2.5L18 10h-6M12 12H6l-2.5 2.5L6 17h6",
  health: "M3 12h4l2.5-7 5 14 2.5-7h4",
  jobs: "M4 8h16v11H4zM9 8V5h6v3M4 13h16",
  runs: "M12 7c-2-2-5-2-8.5-2v13c3.5 0 6.5 0 8.5 2 2-2 5-2 8.5-2V5C17 5 14 5 12 7zM12 7v13",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  folder: "M3.5 6h6l2 2.5h9V19h-17z",
  question: `${circle(12, 12, 9)}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 17v.1`,
  person: `${circle(12, 8, 4)}M4.5 20a7.5 6 0 0 1 15 0`,
  more: `${circle(5.5, 12, 0.8)}${circle(12, 12, 0.8)}${circle(18.5, 12, 0.8)}`,
  rename: "M4 20h4L19 9l-4-4L4 16zM13 7l4 4",
  trash: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5",
  settings: `M4 7.5h9M18 7.5h2M4 16.5h2M11 16.5h9${circle(15.5, 7.5, 2.5)}${circle(8.5, 16.5, 2.5)}`,
  up: "M12 19V5M6.5 10.5 12 5l5.5 5.5",
  lower: "M12 5v14M6.5 13.5 12 19l5.5-5.5",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  retry: "M19 12a7 7 0 1 1-2.2-5.1L19 9M19 4v5h-5",
  send: "M20 4 4 11l6.5 2.5L13 20zM10.5 13.5 20 4",
  down: "M7 10l5 5 5-5",
  calendar: "M4.5 6h15v14h-15zM4.5 10.5h15M8.5 3.5v4M15.5 3.5v4",
  external: "M14 5h5v5M19 5l-8 8M17 14v5H5V7h5",
  pause: "M9 6v12M15 6v12",
  play: "M8 5.5v13l10-6.5z",
  warning: "M12 4 2.8 19.5h18.4zM12 10v4.5M12 17v.1",
  bulb: "M9.5 18h5M10.5 21h3M9 15c-4.5-4-2.5-12 3-12s7.5 8 3 12z",
  zoom: `${circle(10.5, 10.5, 6.5)}M15.5 15.5 20 20M8 10.5h5M10.5 8v5`,
  copy: "M9 9h11v11H9zM15 9V4H4v11h5",
  auto: `${circle(12, 12, 8)}M12 4v16M12 8l4.5-2.5M12 12.5l7-4M12 17l8-4.5`,
  light: `${circle(12, 12, 4)}M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4`,
  dark: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
};

/** @param {string} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
}
