// Plays any picture on the page. drawing.py says what its attributes mean.
const STEP_MS = 1100;
const FLIGHT_MS = 700;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const narrow = matchMedia("(max-width: 999px)");
const states = new WeakMap(); // by player: its step, and its timer while it plays
let stepsSeen = new Map(); // by story, so that a turn that has grown carries on and doesn't restart

const all = (root, selector) => [...root.querySelectorAll(selector)];
const lastStep = (player) => Number(player.dataset.last);
const partingStep = (player) => Number(player.querySelector("[data-goes-to]")?.dataset.goesTo);

// Two sides come to the step where they part together: the quicker one waits just before it.
function ownStep(reel, step) {
  const meeting = partingStep(reel.closest(".rd-player"));
  const part = all(reel, ".rd-captions > li").findIndex((li) => li.matches(".rd-parts"));
  return part < 0 || step < part ? step : Math.max(part - 1, step - (meeting - part));
}

// In a preview the result is there from the start, and what is still to come shows faintly.
function show(player, step, { preview = false } = {}) {
  const state = states.get(player);
  const before = state.step;
  state.step = step;
  player.classList.toggle("rd-preview", preview);
  player.classList.toggle("rd-at-parting", step === partingStep(player));
  for (const flight of all(player, ".rd-flight")) flight.remove();
  for (const reel of all(player, ".rd-reel")) {
    const own = ownStep(reel, step);
    const moved = own === ownStep(reel, before) + 1 && !calm.matches;
    for (const part of all(reel, "[data-from]")) {
      const now = preview && part.closest("[data-result]") ? lastStep(player) : own;
      const ahead = now < Number(part.dataset.from);
      if (part.dataset.until) part.hidden = ahead || now >= Number(part.dataset.until);
      else part.classList.toggle("rd-ahead", ahead);
      part.classList.toggle("rd-arriving", moved && own === Number(part.dataset.from));
    }
    point(reel, own);
  }
  for (const slider of all(player, "input[type=range]")) {
    slider.value = step;
    slider.setAttribute("aria-valuetext", all(player, ".rd-current").map((li) => li.textContent).join(" "));
  }
  all(player, ".rd-arriving[data-source]").forEach(fly);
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

// A picture that is short of room is drawn tighter, a level at a time, until no card is cut.
const TIGHTNESS = ["", "small", "small brief", "small brief bare"];
// Once small, it stays so for that conversation and window. Its type holds still, and it is laid out once.
let smallIn;
const setting = (picture) => [picture.closest(".rd-player").dataset.story.replace(/\d+$/, ""), innerWidth, innerHeight].join();
const levelsFor = (picture) => TIGHTNESS.slice(smallIn === setting(picture) ? 1 : 0);
function tighten(picture) {
  const isCut = (part) => part.scrollHeight > part.clientHeight + 1;
  // Even a write that changes nothing restyles the whole picture.
  const draw = (level) => {
    if (picture.dataset.tight !== level) picture.dataset.tight = level;
  };
  const fits = (level) => {
    draw(level);
    return !all(picture, ".rd-context").some(isCut);
  };
  // A long note has to scroll at any level, so nothing is left out for its sake.
  draw(levelsFor(picture).find(fits) ?? "small");
  if (picture.dataset.tight) smallIn = setting(picture);
  for (const rows of all(picture, ".rd-rows")) {
    rows.classList.remove("rd-crowded");
    rows.classList.toggle("rd-crowded", isCut(rows));
  }
}
const resized = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.isConnected) tighten(target);
    else resized.unobserve(target);
  }
});
document.fonts.addEventListener("loadingdone", () => all(document, ".rd-desk .rd-picture").forEach(tighten));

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
  // Where the picture is taller than the window, it follows the step. The controls stick.
  if (!narrow.matches) return;
  const inView = (reel) => reel.getBoundingClientRect().bottom > innerHeight / 2;
  all(player, ".rd-reel").find(inView)?.querySelector(".rd-now")?.scrollIntoView({ block: "nearest" });
}

addEventListener("click", ({ target }) => {
  const player = target.closest(".rd-player");
  const does = target.closest("[data-does]")?.dataset.does;
  if (target.dataset.goesTo) stopAt(player, Number(target.dataset.goesTo));
  if (!player || !does) return;
  const { step, timer } = states.get(player);
  if (does === "play" && !timer) play(player, step < lastStep(player) ? step : 0, false);
  else stopAt(player, step + { play: 0, back: -1, next: 1 }[does]);
});

addEventListener("input", ({ target }) => {
  if (target.matches(".rd-player input[type=range]")) stopAt(target.closest(".rd-player"), Number(target.value));
});

const players = document.getElementsByClassName("rd-player");
// The Desk draws each turn into the same elements, and gives the part around them a new version.
const versionOf = (player) => player.parentElement.dataset.version ?? "";
function welcome() {
  const newcomers = [...players].filter((player) => states.get(player)?.version !== versionOf(player));
  for (const player of newcomers) {
    const last = lastStep(player);
    const from = stepsSeen.get(player.dataset.story) ?? 0;
    clearInterval(states.get(player)?.timer);
    states.set(player, { version: versionOf(player), step: last, timer: null });
    player.classList.add("rd-live");
    for (const picture of all(player, ".rd-desk .rd-picture")) {
      picture.dataset.tight = levelsFor(picture)[0];
      resized.unobserve(picture); // so that it is reported once more, at whatever size
      resized.observe(picture);
      requestAnimationFrame(() => all(picture, ".rd-context, .rd-rows").forEach((list) => (list.scrollTop = 0)));
    }
    if (from < last && !calm.matches) play(player, from, true);
    else if (last >= 0) show(player, last);
  }
  if (newcomers.length) stepsSeen = new Map([...players].map((p) => [p.dataset.story, Math.max(0, lastStep(p))]));
}
new MutationObserver(welcome).observe(document.body, { attributeFilter: ["data-version"], childList: true, subtree: true });
welcome();
