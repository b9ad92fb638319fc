// Morphing, which visits every node and so is too slow across the FFI.
import { Idiomorph } from "./idiomorph.js";

// Set by the person or by Python after a draw, so a view never names them.
const KEPT_ATTRIBUTES = ["open", "aria-busy", "aria-disabled"];

const isControl = (node) => node.matches?.("input:not([type=file]), textarea, select");
const isToggle = (control) => control.type === "checkbox" || control.type === "radio";
const shown = (control) => (isToggle(control) ? control.checked : control.value);

function drawn(control) {
  if (isToggle(control)) return control.defaultChecked;
  if (control.tagName !== "SELECT") return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
}

function show(control, value) {
  // Assigning an equal value would still move the caret.
  if (shown(control) !== value) control[isToggle(control) ? "checked" : "value"] = value;
}

// What the person has typed and not yet sent stays; anything else follows the state.
function morphControl(old, fresh) {
  const same = old.name === fresh.name && old.type === fresh.type && (!isToggle(old) || old.value === fresh.value);
  const value = same && shown(old) !== drawn(old) ? shown(old) : drawn(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.innerHTML !== fresh.innerHTML) old.innerHTML = fresh.innerHTML;
  show(old, value);
}

export function paint(id, html) {
  const region = document.getElementById(id);
  const focused = document.activeElement;
  const item = region.contains(focused) && focused.closest('article[tabindex="-1"]');
  const nearby = item ? [item, item.nextElementSibling, item.previousElementSibling].map((node) => node?.id) : [];
  Idiomorph.morph(region, html, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed(old, fresh) {
        if (old.isEqualNode(fresh)) return false;
        if (!isControl(old)) return true;
        morphControl(old, fresh);
        return false;
      },
      beforeAttributeUpdated: (name, _, change) => !(change === "remove" && KEPT_ATTRIBUTES.includes(name)),
    },
  });
  // When a control leaves with its item, the keyboard carries on from the next item, not from the end of the page.
  if (document.activeElement === document.body) {
    nearby.map((near) => document.getElementById(near)).find(Boolean)?.focus({ preventScroll: true });
  }
}

addEventListener("input", (event) => (event.target.editedAt = performance.now()), true);

// Clears what was sent, but not what the person has typed since.
export function clearSent(form, sentAt) {
  for (const control of form.elements) {
    if (isControl(control) && !(control.editedAt > sentAt)) show(control, drawn(control));
  }
  keepTyped();
}

export function fieldsOf(form, submitter) {
  return JSON.stringify([...new FormData(form, submitter)].filter(([, value]) => typeof value === "string"));
}

export function changedNames(form) {
  const changed = [...form.elements].filter((control) => isControl(control) && shown(control) !== drawn(control));
  return JSON.stringify(changed.map((control) => control.name));
}

// Half-typed text is kept in the history entry, so that back, forward and reload bring it back and Cancel does not.
const MILLISECONDS_OF_QUIET = 200;
let returning = history.state?.typed;
let keeping;
let ownRecord;
const addressedRecord = () => new URLSearchParams(location.hash.slice(1)).get("record");

function* unsentControls() {
  for (const form of document.querySelectorAll("form[id]:not([data-live])")) {
    for (const [index, control] of [...form.elements].entries()) {
      if (!isControl(control) || ["password", "hidden"].includes(control.type)) continue;
      yield [JSON.stringify([form.getAttribute("id"), index, control.name, drawn(control)]), control];
    }
  }
}

export function keepTyped() {
  clearTimeout(keeping);
  if (returning || addressedRecord() !== ownRecord) return;
  const edited = [...unsentControls()].filter(([, control]) => shown(control) !== drawn(control));
  const typed = edited.length ? Object.fromEntries(edited.map(([key, control]) => [key, shown(control)])) : undefined;
  if (JSON.stringify(typed) !== JSON.stringify(history.state?.typed)) history.replaceState({ typed }, "");
}

function keepTypedSoon() {
  clearTimeout(keeping);
  keeping = setTimeout(keepTyped, MILLISECONDS_OF_QUIET);
}

export function afterPaint() {
  ownRecord ??= addressedRecord();
  if (returning) for (const [key, control] of unsentControls()) if (key in returning) show(control, returning[key]);
  returning = undefined;
  keepTypedSoon();
}

addEventListener("input", keepTypedSoon, true);
addEventListener("beforeunload", keepTyped);
addEventListener("popstate", (event) => {
  clearTimeout(keeping);
  returning = event.state?.typed;
});
