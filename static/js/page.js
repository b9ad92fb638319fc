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
}

export function fieldsOf(form, submitter) {
  return JSON.stringify([...new FormData(form, submitter)].filter(([, value]) => typeof value === "string"));
}
