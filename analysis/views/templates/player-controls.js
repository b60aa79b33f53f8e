// Play, step and scrub.
const LAST = frames.length - 1, PLAY = byId("play").querySelector("path").getAttribute("d"), PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";
let shown = 0, timer = null;

function show(number) {
  const frame = frames[shown = Math.max(0, Math.min(LAST, number))];
  byId("player").style.setProperty("--glide", `${0.35 / byId("speed").value}s`);
  drawTable(frame, byId("zoom").checked);
  drawNow(frame);
  drawSides(frame);
  byId("scrub").value = shown;
  byId("scrub").setAttribute("aria-valuetext", `${shown} of ${LAST}, ${frame.heading}`);
  byId("count").textContent = `${shown} / ${LAST}`;
}

function setPlaying(playing) {
  clearTimeout(timer);
  const milliseconds = (700 + 250 * Math.min(frames[shown].rolls.length, 6)) / byId("speed").value;
  timer = playing ? setTimeout(() => { show(shown + 1); setPlaying(shown < LAST); }, milliseconds) : null;
  byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  byId("play").querySelector("path").setAttribute("d", playing ? PAUSE : PLAY);
  byId("now").setAttribute("aria-live", playing ? "off" : "polite");
}

function go(number) {
  setPlaying(false);
  show(number);
}

const moves = {
  first: () => go(0),
  back: () => go(shown - 1),
  forward: () => go(shown + 1),
  last: () => go(LAST),
  play() {
    if (timer === null) show(shown === LAST ? 0 : shown + 1);
    setPlaying(timer === null && shown < LAST);
  },
};
const keys = {
  Home: moves.first, ArrowLeft: moves.back, " ": moves.play, ArrowRight: moves.forward, End: moves.last,
  PageUp: () => go(frames[Math.max(0, shown - 1)].turn[0]),
  PageDown: () => go(frames[shown].turn.at(-1) + 1),
};

for (const [name, move] of Object.entries(moves)) byId(name).addEventListener("click", move);
byId("scrub").max = LAST;
byId("scrub").addEventListener("input", event => go(Number(event.target.value)));
byId("zoom").addEventListener("change", () => show(shown));
document.addEventListener("keydown", event => {
  // Keys are left to a control that has its own use for them, and to the page once the player is scrolled away.
  const taken = event.target.matches(event.key === " " ? "button, select, summary, #zoom" : "select");
  const away = byId("stage").getBoundingClientRect().bottom < 0;
  if (!keys[event.key] || taken || away || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

// In a notebook the frame grows to fit. It never shrinks while the width stays, so the cells below keep still.
if (window.frameElement) {
  let width = 0, height = 0;
  new ResizeObserver(() => {
    height = Math.max(width === frameElement.clientWidth ? height : 0, document.body.offsetHeight + 16);
    width = frameElement.clientWidth;
    requestAnimationFrame(() => frameElement.style.height = `${height}px`);
  }).observe(document.body);
}

layTable();
drawLegend();
show(0);
