// The Desk's fields, drafts and focus. It follows bridge.js, in the same module.
const UNSENT_AFTER_MS = 1500; // a message is usually answered before this
const EMPTIED_AFTER_MS = 100;

// A field that is out of sight gets the focus at the redraw that shows it.
function focusWanted(root) {
  const field = root.wanted && root.querySelector(root.wanted);
  if (!field?.offsetParent) return;
  root.wanted = null;
  field.focus();
  field.select();
}

// What the visitor typed and the server doesn't have yet. It outlasts a refresh of this tab.
const stored = (name, empty) => JSON.parse(sessionStorage.getItem(`desk-${name}`)) ?? empty;
const store = (name, value) => sessionStorage.setItem(`desk-${name}`, JSON.stringify(value));
bridge.unanswered = stored("unsent", []);

// A gesture with `words` is a message.
const unsent = () => bridge.unanswered.filter(({ words }) => words);

function showUnsent(root) {
  const template = root.querySelector(".rd-unsent template");
  if (!unsent().length && !template.nextSibling) return;
  const blocks = unsent().map(({ words }) => {
    const block = template.content.firstElementChild.cloneNode(true);
    block.lastElementChild.textContent = words;
    return block;
  });
  template.parentElement.replaceChildren(template, ...blocks);
}

function showDraft(field) {
  const drafts = stored("drafts", {});
  const draft = drafts[field.dataset.draft];
  if (draft === field.defaultValue) store("drafts", { ...drafts, [field.dataset.draft]: undefined });
  else if (draft !== undefined && draft !== field.value) field.value = draft;
  field.classList.toggle("rd-edited", field.value !== field.defaultValue);
}

// A sent message leaves its field with the answer, the next key or a moment's wait, whichever is first.
// Emptying it at once would cost a frame of its own, just as the server needs the processor.
let sentFrom;
function emptySent() {
  if (sentFrom) sentFrom.value = "";
  sentFrom = null;
}

function listen(root) {
  const act = (control, value, words) => {
    sendGesture(control.dataset.act, value, { words });
    store("unsent", unsent());
    if (words) setTimeout(showUnsent, UNSENT_AFTER_MS, root);
  };
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.act) act(button, button.value, button.dataset.says);
    root.wanted = button?.dataset.focuses;
    focusWanted(root);
  });
  root.addEventListener("change", ({ target }) => {
    if (target.dataset.act) act(target, target.matches("[type=checkbox]") ? String(target.checked) : target.value);
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    emptySent();
    const form = event.target;
    const field = form.querySelector("textarea");
    if (form.dataset.sends === undefined) return act(form, field.value);
    if (field.value.trim()) act(form, field.value, field.value);
    sentFrom = field;
    setTimeout(emptySent, EMPTIED_AFTER_MS);
  });
  for (const type of ["keydown", "beforeinput"]) root.addEventListener(type, emptySent);
  root.addEventListener("keydown", (event) => {
    const form = event.target.closest("form[data-sends]");
    if (!form || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  root.addEventListener("input", ({ target }) => {
    if (!target.dataset.draft) return;
    store("drafts", { ...stored("drafts", {}), [target.dataset.draft]: target.value });
    showDraft(target);
  });
}

export default function draw(drawing) {
  const root = drawing.parentElement;
  const result = () => root.querySelector("[data-reveal]");
  const [isFirst, before] = [root !== bridge.root, result()?.dataset.reveal];
  const hadFocus = root.contains(document.activeElement);
  emptySent();
  showDrawing(drawing, listen);
  store("unsent", unsent());
  showUnsent(root);
  root.querySelectorAll("[data-draft]").forEach(showDraft);
  focusWanted(root);
  if (isFirst || result()?.dataset.reveal === before) return;
  // The control that was pressed may be gone. On a phone, the reply and its buttons come first.
  if (hadFocus && document.activeElement === document.body) result()?.focus({ preventScroll: true });
  if (matchMedia("(max-width: 999px)").matches) root.querySelector(".rd-chat").scrollIntoView();
}
