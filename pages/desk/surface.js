// The browser's half of surface.py: shows the HTML, and reports what the visitor does with it.

// Changes only what differs, so the focus, a draft and an open menu all outlast a redraw.
// A part with a `data-version` is kept whole while that stays the same, and replaced when it doesn't.
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.version !== fresh.dataset?.version || fresh.dataset?.overwrite) {
    old.replaceWith(fresh);
  } else if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (!old.dataset.version) {
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === "open" || value === old.getAttribute(name)) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
    const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
    freshes.forEach((child, place) => (olds[place] ? patch(olds[place], child) : old.append(child)));
    for (const child of olds.slice(freshes.length)) child.remove();
    if (old.matches("input")) old.checked = old.defaultChecked;
    if (old.matches("option")) old.selected = old.defaultSelected;
  }
}

// A field that is out of sight gets the focus at the redraw that shows it.
function focusWanted(root) {
  const field = root.wanted && root.querySelector(root.wanted);
  if (!field?.offsetParent) return;
  root.wanted = null;
  field.focus();
  field.select();
}

function listen(root) {
  const act = (control, value = "") => root.send("act", { id: control.dataset.act, value });
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.act) act(button);
    root.wanted = button?.dataset.focuses;
    focusWanted(root);
  });
  root.addEventListener("change", ({ target }) => {
    if (target.dataset.act) act(target, target.matches("input") ? String(target.checked) : target.value);
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const field = form.querySelector("textarea");
    if (form.dataset.sends === undefined) return act(form, field.value);
    if (field.value.trim()) act(form, field.value);
    field.value = "";
  });
  root.addEventListener("keydown", (event) => {
    const form = event.target.closest("form[data-sends]");
    if (!form || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  root.addEventListener("input", ({ target }) => {
    if (target.matches("textarea")) target.classList.toggle("rd-edited", target.value !== target.defaultValue);
  });
}

export default function draw({ data, parentElement: root, setTriggerValue }) {
  const template = document.createElement("template");
  template.innerHTML = data.html;
  const fresh = template.content.firstElementChild;
  const old = root.querySelector(".rd-desk");
  const result = () => root.querySelector("[data-reveal]");
  const [before, hadFocus] = [result()?.dataset.reveal, root.contains(document.activeElement)];
  if (!root.send) listen(root);
  root.send = setTriggerValue;
  if (!old) return void root.append(fresh);
  patch(old, fresh);
  focusWanted(root);
  if (result()?.dataset.reveal === before) return;
  // The control that was pressed may be gone, and on a phone the result is out of sight.
  if (hadFocus && document.activeElement === document.body) result()?.focus({ preventScroll: true });
  if (matchMedia("(max-width: 999px)").matches) result()?.scrollIntoView();
}
