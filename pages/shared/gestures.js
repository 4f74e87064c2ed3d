// One gesture does one thing. A page redraws between the halves of a double click, so the second
// half would press whatever has taken the first one's place: the next payment, say.
const DOUBLE_CLICK_MS = 500;
const CONTROLS = "a, button, label, summary, [role=option], [role=tab], [role=menuitem]";
// Pressing these again is their purpose. A button joins them by a key that ends in -next or -back.
const STEPPERS = '[class*="-next "], [class*="-back "], .stNumberInput, .stPagination, [data-does]';

// A clear shield covers the spot just pressed, and takes the rest of the gesture.
const shield = document.createElement("div");
shield.className = "rd-shield";
shield.dataset.reactAriaTopLayer = "true"; // or an open dialog would make it inert
let lowering;

function keepShieldUp() {
  clearTimeout(lowering);
  lowering = setTimeout(() => shield.remove(), DOUBLE_CLICK_MS);
}

function raiseShield({ target, clientX, clientY }) {
  if (!target.closest(CONTROLS) || target.closest(STEPPERS)) return;
  Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
  document.body.append(shield);
  keepShieldUp();
}

function absorb(event) {
  if (event.target !== shield) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  keepShieldUp();
}

for (const type of ["pointerdown", "pointerup", "mousedown", "mouseup", "click"]) {
  addEventListener(type, absorb, true);
}
// A menu's option acts when the mouse is released. A finger's click comes later, and needs the spot.
addEventListener("pointerup", (event) => event.pointerType === "mouse" && raiseShield(event), true);
addEventListener("click", (event) => event.detail > 0 && raiseShield(event), true);
// The browser puts an open sheet above everything else, and closes it on a press outside it.
addEventListener("toggle", ({ target }) => {
  if (shield.isConnected) (target.matches(":popover-open") ? target : document.body).append(shield);
}, true);

// A held key counts once, except to scroll, to move the focus, or to type where it went down.
let pressedIn;
addEventListener("keydown", (event) => {
  if (!event.repeat) pressedIn = event.target;
  if (!event.repeat || event.key === "Tab") return;
  const inField = event.target.matches("input, textarea, [role=option]");
  if (inField && event.target === pressedIn && event.key !== "Enter") return;
  event.stopImmediatePropagation();
  if (inField || event.key === "Enter") event.preventDefault();
}, true);
