// The film, with every frame made whole, and the pieces that the table and the panels both draw with.
const byId = id => document.getElementById(id);
const film = JSON.parse(byId("film").textContent);
const frames = film.frames;
frames.forEach((frame, number) => {
  const earlier = frames[number - 1];
  frame.poses = film.actors.map((_, figure) => frame.poses[figure] ?? earlier.poses[figure]);
  frame.shapes ??= earlier?.shapes ?? [];
  frame.before = earlier?.poses ?? frame.poses;
  frame.turn = earlier?.heading === frame.heading ? earlier.turn : [];
  frame.turn.push(number);
});

const sum = numbers => numbers.reduce((total, each) => total + each, 0);
const health = pose => sum(pose.gauges.map(gauge => gauge.left));

// Children that are strings become text, never markup.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("table").namespaceURI, tag), attributes, children);

// Each side has an outline of its own, so that nothing rests on colour.
const OUTLINES = [
  "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0",
  "M-8.5-8.5h17v17h-17z",
  "M0-11.5L11.5 0 0 11.5-11.5 0z",
  "M-5.5-9.5h11L11 0 5.5 9.5h-11L-11 0z",
  "M0-11L10.5-3 6.5 9.5h-13L-10.5-3z",
  "M-9-9h18V3L0 11-9 3z",
  "M-6-9H6l5 18h-22z",
  "M-5-10H5v5h5V5H5v5H-5V5h-5V-5h5z",
];
const PALE_SIDES = [3, 4, 5];

function emblem(figure, side) {
  const badge = film.badges[figure], wide = /[MWmw]|...|[^ -\u04ff]./u.test(badge) && badge.length > 1;
  const squeezed = wide ? {textLength: 14, lengthAdjust: "spacingAndGlyphs"} : {};
  return svg("g", {class: "body"},
    svg("path", {d: OUTLINES[side], fill: film.colours[side], stroke: "#fff", "stroke-width": 0.6}),
    svg("text", {class: "badge", fill: PALE_SIDES.includes(side) ? "#000" : "#fff", ...squeezed}, badge));
}
