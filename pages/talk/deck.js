// Presents the exported talk. It follows fit.js, in the same module.
const deck = document.querySelector(".rd-deck");
const sheets = [...deck.children];
const order = sheets.filter(({ dataset }) => !dataset.key && !dataset.variant).map((s) => s.dataset.id);
const sheetOf = (id, variant) => sheets.find(({ dataset }) => dataset.id === id && dataset.variant === variant);
let position = 0;
let current;
let fooled = false;
let showings = 0;

function present(id, variant = "") {
  current = sheetOf(id, variant || (fooled ? "f" : "")) ?? sheetOf(id, "") ?? sheetOf(order[0], "");
  if (!current.dataset.key) position = order.indexOf(current.dataset.id);
  for (const sheet of sheets) sheet.inert = sheet !== current;
  history.replaceState(null, "", `#${current.dataset.id}`);
  // A picture plays when it arrives with a story that is new.
  for (const player of current.querySelectorAll(".rd-player")) {
    const fresh = player.cloneNode(true);
    fresh.dataset.story = `showing-${showings++}`;
    player.replaceWith(fresh);
  }
}

function move(by) {
  present(order[Math.max(0, Math.min(position + (current.dataset.key ? 0 : by), order.length - 1))]);
}

function onKey(key) {
  const { id, variant, key: open } = current.dataset;
  const backup = sheets.find(({ dataset }) => dataset.key === key);
  if (["pagedown", "arrowright", "arrowdown", " "].includes(key)) move(1);
  else if (["pageup", "arrowleft", "arrowup"].includes(key)) move(-1);
  else if (key === "escape" || key === open) move(0);
  else if (backup) present(backup.dataset.id);
  else if (key === "s") deck.classList.toggle("rd-with-notes");
  else if (key === "z") void (document.fullscreenElement ? document.exitFullscreen() : deck.requestFullscreen());
  else if (key === "f") {
    fooled = !fooled;
    present(id);
  } else if (sheetOf(id, key)) present(id, key === variant ? "" : key);
  else return false;
  return true;
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (onKey(event.key.toLowerCase())) event.preventDefault();
});
deck.addEventListener("click", ({ target, clientX }) => {
  const control = target.closest("button, summary, aside");
  if (!control) move(clientX < innerWidth / 4 ? -1 : 1);
  else if (control.dataset.keys) onKey(control.dataset.keys);
});
addEventListener("hashchange", () => present(location.hash.slice(1)));
matchMedia("print").addEventListener("change", fitAll);
deck.classList.add("rd-presenting");
present(location.hash.slice(1));
fitAll();
