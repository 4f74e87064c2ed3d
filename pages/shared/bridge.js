// The browser's half of bridge.py. A page's own script follows it, in the same module.
const FIRST_WAIT_MS = 3000;
const OFFLINE_WAIT_MS = 500;
const bridge = { root: null, html: "", unanswered: [], send: null, retry: null };

function sendGesture(action, value = "", extras = {}) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  bridge.unanswered.push({ id, action, value, ...extras });
  sendUntilAnswered(FIRST_WAIT_MS);
}

// The wait grows, so that a slow run can finish.
function sendUntilAnswered(wait) {
  clearTimeout(bridge.retry);
  if (!bridge.unanswered.length || !bridge.root.isConnected) return;
  const online = document.querySelector(".stApp").dataset.testConnectionState === "CONNECTED";
  // Menus are much of a page and seldom change, so the server is told not to send them again.
  const has = [...bridge.root.querySelectorAll("[popover][data-version]:not([data-omitted])")].map((menu) => menu.dataset.version).join(" ");
  if (online) bridge.send("gestures", bridge.unanswered.map((gesture) => ({ ...gesture, has })));
  bridge.retry = setTimeout(sendUntilAnswered, online ? wait : OFFLINE_WAIT_MS, online ? wait * 2 : FIRST_WAIT_MS);
}

// Changes only what differs, so the focus, a draft and an open menu all outlast a redraw.
// A part with a `data-version` is kept while that stays the same, and while a script marks it `inUse`.
// A new version replaces it whole, unless it is marked `data-in-place`.
function patch(old, fresh) {
  if (old.inUse) return;
  if (old.nodeName !== fresh.nodeName) return replace(old, fresh);
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const version = fresh.getAttribute("data-version");
  const isSame = version === old.getAttribute("data-version");
  const isStale = isSame ? old.hasAttribute("data-omitted") : !fresh.hasAttribute("data-in-place");
  if (isStale || fresh.hasAttribute("data-overwrite")) return replace(old, fresh);
  if (version && isSame) return;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (name !== "open" && value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  const [olds, freshes] = [childrenOf(old), childrenOf(fresh)];
  freshes.forEach((child, place) => (olds[place] ? patch(olds[place], child) : old.append(child)));
  for (const child of olds.slice(freshes.length)) child.remove();
  if (old.nodeName === "INPUT") old.checked = old.defaultChecked;
  if (old.nodeName === "OPTION") old.selected = old.defaultSelected;
}

// Spreading `childNodes` takes several times as long.
function childrenOf(parent) {
  const children = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

// The new part takes over the old one's open menu, and the focus if it has the same control.
function replace(old, fresh) {
  const inside = (part, selector) => [...(part.querySelectorAll?.(selector) ?? [])];
  const focused = old.contains(document.activeElement) && document.activeElement;
  const wasOpen = inside(old, "details[name]").map((menu) => menu.open);
  old.replaceWith(fresh);
  inside(fresh, "details[name]").forEach((menu, place) => (menu.open = wasOpen[place]));
  const isSame = (each) => each.dataset.act === focused.dataset.act && each.value === focused.value;
  if (focused) inside(fresh, "[data-act]").find(isSame)?.focus({ preventScroll: true });
}

function redraw() {
  const template = document.createElement("template");
  template.innerHTML = bridge.html;
  const old = bridge.root.querySelector(".rd");
  if (old) patch(old, template.content.firstElementChild);
  else bridge.root.append(template.content.firstElementChild);
}

// Call this from the component's function. `listen` adds the page's listeners to a new root.
function showDrawing({ data, parentElement, setTriggerValue }, listen) {
  const isNew = parentElement !== bridge.root;
  const unanswered = bridge.unanswered.filter(({ id }) => !data.answered.split(" ").includes(id));
  Object.assign(bridge, { root: parentElement, html: data.html, unanswered, send: setTriggerValue });
  redraw();
  if (parentElement.querySelector("[data-omitted]")) sendGesture("redraw"); // it had been replaced meanwhile
  if (!isNew) return;
  listen(parentElement);
  clearTimeout(bridge.retry);
  bridge.retry = setTimeout(sendUntilAnswered, OFFLINE_WAIT_MS, FIRST_WAIT_MS);
}
