// The words beside the table: what just happened, and how everyone stands.
const icon = (figure, side) => svg("svg", {class: "emblem", viewBox: "-12 -12 24 24", "aria-hidden": true}, emblem(figure, side));

function conditions(pose) {
  return [
    pose.note,
    pose.flying && "flying",
    pose.held_by !== null && `held by ${film.actors[pose.held_by].name}`,
    pose.tokens > 0 && `${pose.tokens}\u00a0token${pose.tokens > 1 ? "s" : ""}`,
  ].filter(Boolean);
}

function drawNow(frame) {
  byId("heading").textContent = frame.heading;
  byId("lines").replaceChildren(...frame.lines.map(line => html("p", {}, line)));
  byId("rolls").replaceChildren(...frame.rolls.map(roll => html("div", {class: "roll", title: film.actors[roll.figure].name},
    icon(roll.figure, frame.poses[roll.figure].side),
    html("b", {}, String(roll.total)),
    html("span", {}, roll.purpose, html("small", {}, roll.dice)))));
}

function drawGauge({left, full, reading}, standing) {
  const boxes = Array.from({length: full}, (_, box) => html("span", {class: box < left ? "left" : ""}));
  return html("div", {}, html("div", {class: "boxes", role: "img", "aria-label": `${left} of ${full}`}, ...boxes),
    standing && reading && html("small", {}, reading));
}

function drawMember(frame, figure) {
  const pose = frame.poses[figure];
  const classes = ["member", !pose.standing && "down", frame.acting.includes(figure) && "acting"].filter(Boolean);
  return html("div", {class: classes.join(" ")}, icon(figure, pose.side), html("div", {},
    html("b", {}, film.actors[figure].name), " ", html("i", {}, conditions(pose).join(", ")), ...pose.gauges.map(gauge => drawGauge(gauge, pose.standing))));
}

// A figure is listed under the side that brought it, and counts while it stands and fights for that side.
function drawSides(frame) {
  byId("sides").replaceChildren(...film.sides.map((name, side) => {
    const members = [...film.actors.keys()].filter(figure => film.actors[figure].side === side);
    const left = members.map(figure => frame.poses[figure]).filter(pose => pose.standing && pose.side === side);
    const totals = html("small", {}, `${left.length} standing, health ${sum(left.map(health))}`);
    return html("div", {class: "side"}, html("h2", {style: `border-color: ${film.colours[side]}`}, name, totals),
      ...members.map(figure => drawMember(frame, figure)));
  }));
}

function drawLegend() {
  const ever = test => frames.some(frame => frame.poses.some(test));
  const shapes = new Map(frames.flatMap(frame => frame.shapes).map(shape => [shape.name, shape]));
  const swatch = shape => svg("svg", {viewBox: "0 0 3 2"}, drawShape({...shape, at: [1.5, DEPTH - 1], size: [3, 2], round: false}));
  const signs = [
    "Ringed in yellow: acting.", "Arrow: its target.", "Bar: health.", "Crossed: out of the fight.",
    ever(pose => pose.flying) && "Wings: flying.",
    ever(pose => pose.held_by !== null) && "Dashed ring: held.",
    ever(pose => pose.facing !== null) && "Thick rim and point: front arc and facing.",
    ever(pose => pose.tokens) && "Dots: action tokens.",
  ];
  byId("legend").append(...[...shapes.values()].map(shape => html("span", {}, swatch(shape), shape.name)), signs.filter(Boolean).join(" "));
}
