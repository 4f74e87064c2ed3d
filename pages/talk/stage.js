// The browser's half of stage.py. It follows fit.js, in the same module.
const FIRST_WAIT_MS = 3000;
const OFFLINE_WAIT_MS = 500;
let stage;
let send;
let unanswered = [];
let lastNumber = 0;
let retry;
let nudge;

const editor = () => stage.querySelector("[data-part=editor]");
const field = () => editor().querySelector("input");

function press(control, value = "") {
  lastNumber = Math.max(lastNumber + 1, Date.now());
  unanswered.push([lastNumber, control, value]);
  sendUntilAnswered(FIRST_WAIT_MS);
}

// Streamlit drops what is sent while it is offline. The wait grows, so that a slow run can finish.
function sendUntilAnswered(wait) {
  clearTimeout(retry);
  if (!unanswered.length || !stage.isConnected) return;
  const online = document.querySelector(".stApp").dataset.testConnectionState === "CONNECTED";
  if (online) send("presses", [...unanswered]);
  retry = setTimeout(sendUntilAnswered, online ? wait : OFFLINE_WAIT_MS, online ? wait * 2 : FIRST_WAIT_MS);
}

function closeEditor() {
  field().blur();
  editor().hidden = true;
  editor().reset();
  fill(editor());
}

const IN_THE_BROWSER = {
  edit() {
    editor().hidden = false;
    field().focus();
    field().select();
  },
  close: closeEditor,
  fill: () => (document.fullscreenElement ? document.exitFullscreen() : stage.requestFullscreen()),
  speak: () => open(`${location.pathname}?view=speaker`, "speaker", "popup,width=1280,height=720"),
};

function act({ dataset, value }) {
  for (const menu of stage.querySelectorAll(".rd-bar details")) menu.open = false;
  if (dataset.act in IN_THE_BROWSER) return IN_THE_BROWSER[dataset.act]();
  if (dataset.act === "restore") closeEditor();
  press(dataset.act, value);
}

function onKey(event) {
  if (!stage?.isConnected || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!editor().hidden && event.key === "Escape") return closeEditor();
  if (event.target.matches("input, textarea")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const controls = [...stage.querySelectorAll("[data-keys]:not([inert] *)")];
  const control = controls.find((each) => each.dataset.keys.split(" ").includes(key));
  if (!control) return;
  event.preventDefault();
  event.stopPropagation(); // Streamlit has keys of its own
  if (!event.repeat) act(control);
}
addEventListener("keydown", onKey, true);

function tick() {
  const timer = stage?.querySelector("[data-elapsed]");
  if (!timer) return;
  timer.zero ??= performance.now() - timer.dataset.elapsed * 1000;
  const seconds = Math.floor((performance.now() - timer.zero) / 1000);
  timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  timer.classList.toggle("rd-warn", seconds > Number(timer.dataset.due));
}
setInterval(tick, 500);

function newStage(view, parts) {
  const made = document.createElement("div");
  made.className = `rd rd-talk rd-${view}`;
  for (const [name] of parts) {
    const part = document.createElement(name === "editor" ? "form" : "div");
    part.dataset.part = name;
    part.hidden = name === "editor";
    made.append(part);
  }
  made.addEventListener("click", ({ target }) => {
    const control = target.closest("[data-act]");
    if (control) act(control);
  });
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    // A field drops a note's line breaks, which is no change.
    if (field().value !== field().defaultValue.replace(/[\r\n]/g, "")) press("note", field().value);
    closeEditor();
  });
  return made;
}

// The focus and an open menu outlast a redraw, and so does a note that is being typed.
function fill(part) {
  if (part.drawn === part.wanted || (part === editor() && !part.hidden)) return;
  const focused = part.contains(document.activeElement) && document.activeElement;
  const wasOpen = [...part.querySelectorAll(".rd-bar details")].map((menu) => menu.open);
  part.innerHTML = part.drawn = part.wanted;
  part.querySelectorAll(".rd-bar details").forEach((menu, place) => (menu.open = wasOpen[place]));
  const same = (each) => each.dataset.act === focused.dataset.act && each.value === focused.value;
  if (focused) [...part.querySelectorAll("[data-act]")].find(same)?.focus();
  if (part.querySelector(".rd-slide")) fitAll();
}

export default function draw({ data, parentElement: root, setTriggerValue }) {
  send = setTriggerValue;
  unanswered = unanswered.filter(([number]) => number > data.answered);
  stage = root.querySelector(`.rd-${data.view}`);
  if (!stage) root.replaceChildren((stage = newStage(data.view, data.parts)));
  for (const [name, html] of data.parts) {
    fill(Object.assign(stage.querySelector(`[data-part=${name}]`), { wanted: html }));
  }
  tick();
  // While a live run is awaited, a missed poll must not leave the slide waiting for good.
  clearTimeout(nudge);
  if (stage.querySelector("[data-act=cancel]")) nudge = setTimeout(press, FIRST_WAIT_MS, "redraw");
}
