// The table. The film's y runs up and the screen's down. A figure is drawn 10 units in radius, and then scaled.
const [WIDTH, DEPTH] = film.size;
const RADIUS = Math.max(...film.actors.map(actor => actor.radius));
const MARGIN = Math.max(Math.max(WIDTH, DEPTH) / 22, RADIUS * 1.3);
const VIEW = [WIDTH + 2 * MARGIN, DEPTH + 2 * MARGIN];
const onScreen = ([x, y]) => [x, DEPTH - y];
const polar = (radius, degrees) => [radius * Math.cos(degrees * Math.PI / 180), -radius * Math.sin(degrees * Math.PI / 180)];
const figures = film.actors.map(() => svg("g", {}));
const turned = film.actors.map(() => 0);

function layTable() {
  byId("table").setAttribute("viewBox", `0 0 ${VIEW.join(" ")}`);
  const ground = byId("ground"), every = film.grid * Math.ceil(Math.max(WIDTH, DEPTH) / film.grid / 20);
  const tick = (x, y, value) => svg("text", {class: "tick", transform: `translate(${x} ${y}) scale(${MARGIN / 19})`}, String(value));
  const steps = (length, step) => Array.from({length: Math.ceil(length / step)}, (_, place) => place * step);
  const inset = film.numbered ? film.grid / 2 : 0;
  ground.append(
    svg("rect", {class: "felt", width: WIDTH, height: DEPTH}),
    ...steps(WIDTH, film.grid).slice(1).map(x => svg("path", {class: "grid", d: `M${x} 0V${DEPTH}`})),
    ...steps(DEPTH, film.grid).slice(1).map(y => svg("path", {class: "grid", d: `M0 ${DEPTH - y}H${WIDTH}`})));
  byId("columns").append(...steps(WIDTH, every).map(x => tick(x + inset, 0, x)));
  byId("rows").append(...steps(DEPTH, every).map(y => tick(0, DEPTH - y - inset, y)));
  byId("figures").append(...figures);
}

function drawShape({kind, name, at, size: [width, height], round, side}) {
  const [x, y] = onScreen(at), fill = side === null ? `url(#${kind})` : film.colours[side];
  const corners = round ? Math.min(width, height) / 2 : 0;
  return svg("rect", {class: `shape ${kind}`, x: x - width / 2, y: y - height / 2, width, height, rx: corners, fill},
    svg("title", {}, side === null ? name : `${film.sides[side]}: ${name}`));
}

// Where each figure is drawn. One that has just left the table lingers for a frame, and those on one spot share it.
function arrange(frame) {
  const stacks = [], spots = [];
  frame.poses.forEach((pose, figure) => {
    const at = pose.at ?? frame.before[figure].at;
    if (!at) return;
    const stack = stacks.find(each => Math.hypot(each.at[0] - at[0], each.at[1] - at[1]) < RADIUS);
    if (stack) stack.figures.push(figure);
    else stacks.push({at, figures: [figure]});
  });
  for (const {at, figures: stacked} of stacks) {
    const across = Math.ceil(Math.sqrt(stacked.length)), rows = Math.ceil(stacked.length / across);
    const pitch = 2.5 * RADIUS / across, [x, y] = onScreen(at);
    stacked.forEach((figure, place) => {
      const row = Math.floor(place / across), inRow = Math.min(across, stacked.length - row * across);
      const radius = across === 1 ? film.actors[figure].radius : pitch * 0.44;
      spots[figure] = {x: x + (place % across - (inRow - 1) / 2) * pitch, y: y + (row - (rows - 1) / 2) * pitch, radius};
    });
  }
  return spots;
}

function drawArc({bearing, width}) {
  const half = Math.min(width, 359) / 2 - 2, [from, to] = [bearing - half, bearing + half].map(angle => polar(8.8, angle));
  return svg("path", {class: "arc", d: `M${from}A8.8 8.8 0 ${+(half > 90)} 0 ${to}`});
}

function drawFacing(figure, pose) {
  // The nearest equal angle, so that a figure never spins the long way round.
  turned[figure] = pose.facing + 360 * Math.round((turned[figure] - pose.facing) / 360);
  const turning = figures[figure].querySelector(".turning") ??
    svg("g", {class: "turning"}, ...film.actors[figure].arcs.map(drawArc), svg("path", {d: "M9-3L13.5 0 9 3z"}));
  turning.style.transform = `rotate(${-turned[figure]}deg)`;
  return turning;
}

function drawHealth(pose) {
  const left = health(pose) / sum(pose.gauges.map(gauge => gauge.full)), bar = {x: -6.5, y: 5.4, height: 2.4};
  return svg("g", {}, svg("rect", {class: "empty", ...bar, width: 13}), svg("rect", {...bar, width: 13 * left, fill: "#1c2128"}));
}

function drawFigure(frame, figure, spot) {
  const pose = frame.poses[figure], group = figures[figure], based = pose.facing !== null;
  group.style.display = spot ? "" : "none";
  if (!spot) return;
  const body = emblem(figure, pose.side);
  if (based) body.setAttribute("transform", "scale(0.72)");
  if (pose.standing) body.append(drawHealth(pose));
  group.setAttribute("class", pose.standing ? "figure" : "figure down");
  group.style.transform = `translate(${spot.x}px, ${spot.y}px) scale(${spot.radius / 10})`;
  group.replaceChildren(...[
    svg("title", {}, [film.actors[figure].name, ...conditions(pose)].join(", ")),
    frame.acting.includes(figure) && svg("circle", {class: "halo", r: 13.5}),
    pose.flying && svg("path", {class: "wings", d: "M0 3L-17-11l2 7 2 1 0 4 3 1 1 4zM0 3L17-11l-2 7-2 1 0 4-3 1-1 4z"}),
    based && pose.standing && svg("circle", {class: "base", r: 10}),
    based && pose.standing && drawFacing(figure, pose),
    body,
    pose.held_by !== null && svg("circle", {class: "bond", r: 12}),
    !pose.standing && svg("path", {class: "cross", d: "M-7-7L7 7M7-7L-7 7"}),
    ...Array.from({length: pose.tokens}, (_, token) => svg("circle", {class: "token", cx: -8 + 4.6 * token, cy: -8.5, r: 2.3})),
  ].filter(Boolean));
}

function drawLink(from, to, attributes) {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1, [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const [start, end] = [Math.min(from.radius, length * 0.25), length - Math.min(to.radius, length * 0.3)];
  const d = `M${from.x + dx * start} ${from.y + dy * start}L${from.x + dx * end} ${from.y + dy * end}`;
  return svg("path", {d, "stroke-width": Math.min(from.radius, to.radius) / 8, ...attributes});
}

function drawChange(frame, figure, spot) {
  const change = health(frame.poses[figure]) - health(frame.before[figure]);
  const transform = `translate(${spot.x + spot.radius * 0.7} ${spot.y - spot.radius * 1.2}) scale(${RADIUS / 11})`;
  return change ? svg("text", {class: "lost", transform, "font-size": 11, "stroke-width": 3}, change > 0 ? `+${change}` : `−${-change}`) : "";
}

function drawMarks(frame, spots) {
  const dashed = {"stroke-dasharray": `${RADIUS / 8} ${RADIUS / 4}`};
  const holds = frame.poses.map((pose, figure) => [spots[pose.held_by], spots[figure]]).filter(pair => pair.every(Boolean));
  byId("trails").replaceChildren(
    ...frame.paths.map(path => svg("path", {d: `M${path.map(onScreen).join("L")}`, "stroke-width": RADIUS / 8, ...dashed})),
    ...holds.map(([holder, held]) => drawLink(holder, held, {"stroke-width": held.radius / 2})));
  byId("aims").replaceChildren(
    ...frame.aims.filter(aim => spots[aim.figure] && spots[aim.target]).map(aim =>
      drawLink(spots[aim.figure], spots[aim.target], {"marker-end": "url(#head)", ...(aim.friendly ? dashed : {})})),
    ...spots.flatMap((spot, figure) => drawChange(frame, figure, spot)));
}

// Zoomed in, it shows everyone who stands or is acted on at any time in the turn, so it moves only between turns.
function pointCamera(frame, zoomed) {
  const points = frame.turn.map(number => frames[number]).flatMap(each => [...each.before, ...each.poses]
    .filter(pose => pose.standing).map(pose => onScreen(pose.at)));
  const spans = [0, 1].map(axis => points.reduce(
    ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [Infinity, -Infinity]));
  const fit = Math.min(...spans.map(([low, high], axis) => VIEW[axis] / Math.max(high - low + 6 * RADIUS, 12 * RADIUS)));
  const scale = zoomed && points.length && frame !== frames[0] ? Math.max(1, fit) : 1;
  const [x, y] = spans.map(([low, high], axis) => {
    const seen = VIEW[axis] / scale, wanted = scale === 1 ? -MARGIN : (low + high - seen) / 2;
    return Math.max(-MARGIN, Math.min(wanted, VIEW[axis] - MARGIN - seen));
  });
  byId("camera").style.transform = `scale(${scale}) translate(${-x}px, ${-y}px)`;
  // The numbers keep to the edges of the view, and keep their size.
  byId("columns").style.transform = `translateY(${y + (VIEW[1] - MARGIN / 2) / scale}px)`;
  byId("rows").style.transform = `translateX(${x + MARGIN / 2 / scale}px)`;
  byId("camera").style.fontSize = `${10 / scale}px`;
}

function drawTable(frame, zoomed) {
  const spots = arrange(frame);
  byId("shapes").replaceChildren(...frame.shapes.map(drawShape));
  frame.poses.forEach((_, figure) => drawFigure(frame, figure, spots[figure]));
  drawMarks(frame, spots);
  pointCamera(frame, zoomed);
}
