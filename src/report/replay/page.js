"use strict";
const byId = id => document.getElementById(id);
const film = JSON.parse(byId("film").textContent);
const moves = byId("moves").querySelectorAll("a");
let shown = 1;

// Steps count from 1. The last is the position at the end of the game.
function show(step) {
  moves[shown - 1].removeAttribute("aria-current");
  shown = Math.min(Math.max(step, 1), moves.length);
  const [frame, move] = [film.frames[shown - 1], moves[shown - 1]];
  for (const board of document.querySelectorAll("[data-arm]")) {
    board.style.display = Number(board.dataset.arm) === frame.arm ? "" : "none";
  }
  byId("marbles").innerHTML = frame.lines.map(line => film.lines[line]).join("");
  byId("caption").replaceChildren(...move.cloneNode(true).childNodes);
  byId("position").textContent = frame.position;
  byId("slider").value = shown;
  byId("cursor").setAttribute("transform", `translate(${shown - 1})`);
  for (const seat of byId("seats").children) {
    seat.querySelector("output").textContent = `${(frame.chances[seat.dataset.side] / 10).toFixed(1)}%`;
  }
  move.setAttribute("aria-current", "step");
  // Scrolls the list alone: the board must stay where it is.
  byId("moves").scrollTop = move.offsetTop - byId("moves").clientHeight / 2;
}

const actions = {
  first: () => show(1),
  back: () => show(shown - 1),
  next: () => show(shown + 1),
  last: () => show(moves.length),
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const stepOf = hash => parseInt(hash.slice(1), 10) || 1;

for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
byId("slider").addEventListener("input", event => show(Number(event.target.value)));
for (const kind of ["pointerdown", "pointermove"]) {
  byId("graph").addEventListener(kind, event => {
    const { left, width } = byId("graph").getBoundingClientRect();
    if (event.buttons) show(1 + Math.round((event.clientX - left) / width * (moves.length - 1)));
  });
}
addEventListener("keydown", event => {
  if (event.key in keys && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    actions[keys[event.key]]();
  }
});
document.querySelector("aside").addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link) {
    event.preventDefault();
    show(stepOf(link.hash));
    document.querySelector("main").scrollIntoView({ block: "nearest" });
  }
});
addEventListener("hashchange", () => show(stepOf(location.hash)));
show(stepOf(location.hash));
