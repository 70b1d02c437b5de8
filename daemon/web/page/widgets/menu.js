// A menu that drops from a button. It lies outside the view, so that a redrawn list does not close it.

import { h, keyed } from "../dom.js";
import { icon } from "../icons.js";
import { iconButton, inFull, toast } from "./controls.js";

const MARGIN = 8;

/** @typedef {{symbol: string, label: string, run: () => unknown, tone?: string}} MenuItem */

/**
 * @param {string} label
 * @param {(MenuItem | false | null | undefined)[]} items
 * @param {string} [key] Tells this button from others with the same label.
 */
export function menuButton(label, items, key = label) {
  const onclick = ({ currentTarget }) => open(currentTarget, label, items.filter(Boolean));
  return iconButton("more", label, { key: `menu ${key}`, "aria-haspopup": "menu", "aria-expanded": false, onclick });
}

function open(button, label, items) {
  const opener = () => (button.isConnected ? button : keyed(document.body, button.dataset.key));
  const follow = () => place(menu, (opener() ?? button).getBoundingClientRect());

  function close() {
    if (!menu.isConnected) return;
    const hadFocus = menu.contains(document.activeElement);
    menu.remove();
    removeEventListener("resize", follow);
    button.ariaExpanded = "false";
    if (hadFocus) opener()?.focus();
  }

  function entry({ symbol, label: words, run, tone = "plain" }) {
    async function onclick() {
      close();
      try {
        await run();
      } catch (error) {
        toast(inFull(error), "bad");
      }
    }
    return h(`button.quiet.${tone}`, { type: "button", role: "menuitem", tabindex: -1, onclick }, icon(symbol), words);
  }

  function onkeydown(event) {
    const at = entries.indexOf(event.target);
    const next = { ArrowDown: (at + 1) % entries.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) entries.at(next).focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const entries = items.map(entry);
  const ontoggle = ({ newState }) => newState === "closed" && close();
  const menu = h(".menu.card", { popover: "auto", role: "menu", "aria-label": label, onkeydown, ontoggle }, entries);
  (button.closest("dialog") ?? document.querySelector(".content")).append(menu);
  menu.showPopover();
  follow();
  addEventListener("resize", follow);
  button.ariaExpanded = "true";
  entries[0].focus({ preventScroll: true });
}

/** Below the button and flush with its right edge, as far as the window allows. */
function place(menu, { right, top, bottom }) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = bottom + height + MARGIN <= innerHeight;
  menu.style.left = `${scrollX + Math.max(Math.min(right, innerWidth) - width, MARGIN)}px`;
  menu.style.top = `${scrollY + (fitsBelow ? bottom + 2 : Math.max(top - height - 2, MARGIN))}px`;
}
