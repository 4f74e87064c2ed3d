// Plays any picture on the page. drawing.py says what its attributes mean.
const STEP_MS = 1100;
const FLIGHT_MS = 700;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const states = new WeakMap(); // by player: its step, and its timer while it plays
let stepsSeen = new Map(); // by story, so that a turn that has grown carries on and doesn't restart

const all = (root, selector) => [...root.querySelectorAll(selector)];
const lastStep = (player) => Number(player.dataset.last);

// In a preview the result is there from the start, and what is still to come shows faintly.
function show(player, step, { preview = false } = {}) {
  const state = states.get(player);
  const moved = step === state.step + 1 && !calm.matches;
  state.step = step;
  player.classList.toggle("rd-preview", preview);
  for (const flight of all(player, ".rd-flight")) flight.remove();
  for (const part of all(player, "[data-from]")) {
    const now = preview && part.closest("[data-result]") ? lastStep(player) : step;
    const ahead = now < Number(part.dataset.from);
    if (part.dataset.until) part.hidden = ahead || now >= Number(part.dataset.until);
    else part.classList.toggle("rd-ahead", ahead);
    part.classList.toggle("rd-arriving", moved && step === Number(part.dataset.from));
  }
  for (const reel of all(player, ".rd-reel")) point(reel, step);
  for (const slider of all(player, "input[type=range]")) {
    slider.value = step;
    slider.setAttribute("aria-valuetext", all(player, ".rd-current").map((li) => li.textContent).join(" "));
  }
  if (moved) all(player, ".rd-arriving[data-source]").forEach(fly);
}

function point(reel, step) {
  const captions = all(reel, ".rd-captions > li");
  const current = captions[Math.min(step, captions.length - 1)];
  for (const caption of captions) caption.classList.toggle("rd-current", caption === current);
  const focus = step < captions.length - 1 ? current.dataset.focus : null;
  for (const place of all(reel, "[data-place]")) {
    place.classList.toggle("rd-now", place.dataset.place === focus);
  }
  for (const line of all(reel, "[data-number]")) {
    const lit = line.classList.toggle("rd-lit", line.dataset.number === current?.dataset.line);
    if (lit) line.parentElement.scrollTop = line.offsetTop - line.parentElement.clientHeight / 2;
  }
}

// A copy flies, since a context clips whatever is outside it.
function fly(traveller) {
  const picture = traveller.closest(".rd-picture").firstElementChild;
  const source = all(picture, "[data-place]").find((p) => p.dataset.place === traveller.dataset.source);
  if (!source || !traveller.offsetWidth) return;
  const [frame, from, to] = [picture, source, traveller].map((part) => part.getBoundingClientRect());
  const copy = document.createElement("div");
  copy.className = "rd-flight";
  copy.inert = true;
  copy.append(traveller.firstElementChild.cloneNode(true));
  Object.assign(copy.style, {
    left: `${to.left - frame.left}px`,
    top: `${to.top - frame.top}px`,
    width: `${to.width}px`,
    fontSize: getComputedStyle(traveller).fontSize,
  });
  picture.append(copy);
  const x = from.left + from.width / 2 - to.left - to.width / 2;
  const y = from.top + from.height / 2 - to.top - to.height / 2;
  const path = { transform: [`translate(${x}px, ${y}px) scale(.4)`, "none"], opacity: [0.5, 1, 1] };
  copy.animate(path, { duration: FLIGHT_MS, easing: "ease-in-out" }).onfinish = () => copy.remove();
}

function setTimer(player, timer) {
  clearInterval(states.get(player).timer);
  states.get(player).timer = timer;
  player.classList.toggle("rd-playing", Boolean(timer));
  for (const button of all(player, "[data-does=play]")) {
    button.ariaLabel = timer ? button.dataset.labelWhenPlaying : button.dataset.label;
  }
}

function play(player, from, preview) {
  show(player, from, { preview });
  setTimer(player, setInterval(() => {
    const step = states.get(player).step + 1;
    show(player, step, { preview });
    if (step >= lastStep(player) || !player.isConnected) setTimer(player, null);
  }, STEP_MS));
}

function stopAt(player, step) {
  setTimer(player, null);
  show(player, Math.max(0, Math.min(step, lastStep(player))));
}

addEventListener("click", ({ target }) => {
  const player = target.closest(".rd-player");
  const does = target.closest("[data-does]")?.dataset.does;
  if (!player || !does) return;
  const { step, timer } = states.get(player);
  if (does === "play" && !timer) play(player, step < lastStep(player) ? step : 0, false);
  else stopAt(player, step + { play: 0, back: -1, next: 1 }[does]);
});

addEventListener("input", ({ target }) => {
  if (target.matches(".rd-player input[type=range]")) stopAt(target.closest(".rd-player"), Number(target.value));
});

const players = document.getElementsByClassName("rd-player");
function welcome() {
  const newcomers = [...players].filter((player) => !states.has(player));
  for (const player of newcomers) {
    const last = lastStep(player);
    const from = stepsSeen.get(player.dataset.story) ?? 0;
    states.set(player, { step: last, timer: null });
    player.classList.add("rd-live");
    if (from < last && !calm.matches) play(player, from, true);
    else if (last >= 0) show(player, last);
  }
  if (newcomers.length) stepsSeen = new Map([...players].map((p) => [p.dataset.story, Math.max(0, lastStep(p))]));
}
new MutationObserver(welcome).observe(document.body, { childList: true, subtree: true });
welcome();
