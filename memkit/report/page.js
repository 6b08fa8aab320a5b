// Users' text reaches the page only through textContent.

const MOST_MATCHES = 50;
const COLUMN_SIZE = 8;
const COLUMN_STEP = 50;

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[-_]/g, " ");
const number = (value) => value.toLocaleString("en");

function element(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

function readNotes() {
  const notes = JSON.parse(byId("notes").textContent);
  for (const note of notes) {
    note.from = [];
    note.to = note.to.map((at) => notes[at]);
    note.name = fold(note.title);
    note.words = fold([note.title, note.path, note.description, note.aliases].join("\n"));
  }
  for (const note of notes) {
    for (const target of note.to) target.from.push(note);
  }
  const degree = (note) => note.from.length + note.to.length;
  return notes.sort((a, b) => degree(b) - degree(a));
}

const notes = readNotes();
let matches = [];
let active = -1;
let columns = [];

// Search

function find(query) {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const phrase = words.join(" ");
  const rank = ({ name }) => (name === phrase) + words.every((word) => name.includes(word));
  const found = notes.filter((note) => words.every((word) => note.words.includes(word)));
  return found.sort((a, b) => rank(b) - rank(a));
}

function search() {
  const query = byId("search").value.trim();
  const found = find(query);
  matches = found.slice(0, MOST_MATCHES);
  byId("matches").replaceChildren(...matches.map(option));
  byId("matches").scrollTop = 0;
  const shown = found.length > matches.length ? `${matches.length} of ` : "";
  const what = query ? "matching" : "shown, most linked first";
  byId("match-count").textContent = found.length
    ? `${shown}${number(found.length)} ${what}`
    : "No note matches";
  activate(matches.length ? 0 : -1);
}

function option(note, at) {
  const item = element("li", "", note.title);
  item.id = `match-${at}`;
  item.setAttribute("role", "option");
  item.append(element("small", "", note.description || note.path));
  item.addEventListener("click", () => activate(at));
  return item;
}

function activate(at) {
  active = at;
  byId("selected").hidden = at < 0;
  if (at < 0) return byId("search").removeAttribute("aria-activedescendant");
  const list = byId("matches");
  const { id, offsetTop, offsetHeight } = list.children[at];
  byId("search").setAttribute("aria-activedescendant", id);
  // Not scrollIntoView, which would move the page as well.
  const lowest = offsetTop + offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, lowest));
  select(matches[at]);
}

function onSearchKey(event) {
  if (event.isComposing || !matches.length) return; // an input method owns these keys
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) activate((active + step + matches.length) % matches.length);
  else if (event.key === "Enter") focusCentre();
  else return;
  event.preventDefault();
}

// The graph: links run from left to right, through the selected note.

function select(note) {
  for (const key of ["title", "description", "path", "facts"]) {
    byId(`note-${key}`).textContent = note[key];
  }
  for (const [at, item] of [...byId("matches").children].entries()) {
    item.setAttribute("aria-selected", matches[at] === note);
  }
  drawGraph(note, Array(5).fill(COLUMN_SIZE));
}

function drawGraph(note, sizes) {
  const seen = new Set([note, ...note.from, ...note.to]);
  const beyond = (side, size) => {
    const reached = note[side].slice(0, size).flatMap((near) => near[side]);
    return [...new Set(reached)].filter((far) => !seen.has(far));
  };
  columns = [
    { kind: "far", heading: "Two links before", members: beyond("from", sizes[1]) },
    { kind: "near", heading: `Linked from (${number(note.from.length)})`, members: note.from },
    { kind: "centre", heading: "Selected", members: [note] },
    { kind: "near", heading: `Links to (${number(note.to.length)})`, members: note.to },
    { kind: "far", heading: "Two links after", members: beyond("to", sizes[3]) },
  ];
  for (const [at, column] of columns.entries()) {
    fillColumn(column, sizes[at], () => {
      drawGraph(note, sizes.with(at, sizes[at] + COLUMN_STEP));
      columns[at].box.querySelectorAll(".node")[sizes[at]].focus();
    });
  }
  const drawn = columns.filter(({ kind, members }) => kind !== "far" || members.length);
  byId("columns").replaceChildren(...drawn.map(({ box }) => box));
  drawEdges();
}

function fillColumn(column, size, showMore) {
  const { kind, heading, members } = column;
  column.nodes = new Map(members.slice(0, size).map((note) => [note, node(note)]));
  column.box = element("div", `column ${kind}`);
  column.box.setAttribute("role", "group");
  column.box.setAttribute("aria-label", heading);
  column.box.append(element("p", "quiet", heading), ...column.nodes.values());
  if (!members.length) column.box.append(element("p", "quiet", "no note"));
  if (members.length > size) {
    const more = element("button", "more", `${number(members.length - size)} more`);
    more.addEventListener("click", showMore);
    column.box.append(more);
  }
}

function node(note) {
  const button = element("button", "node", note.title);
  button.title = `${note.title}\n${note.path}`;
  button.addEventListener("click", () => {
    select(note);
    focusCentre();
  });
  return button;
}

function focusCentre() {
  document.querySelector(".centre .node").focus();
}

function drawEdges() {
  byId("edges").replaceChildren();
  for (const [at, right] of columns.slice(1).entries()) {
    const left = columns[at];
    const kind = [left.kind, right.kind].includes("centre") ? "near" : "far";
    for (const [note, start] of left.nodes) {
      for (const end of note.to.map((target) => right.nodes.get(target))) {
        // A narrow window hides the outer columns.
        if (start.offsetParent && end?.offsetParent) byId("edges").append(edge(start, end, kind));
      }
    }
  }
}

function edge(start, end, kind) {
  const middle = (box) => box.offsetTop + box.offsetHeight / 2;
  const [x1, y1] = [start.offsetLeft + start.offsetWidth, middle(start)];
  const [x2, y2] = [end.offsetLeft, middle(end)];
  const bend = (x1 + x2 - 5) / 2;
  const curve = `M${x1} ${y1} C${bend} ${y1} ${bend} ${y2} ${x2 - 5} ${y2} H${x2}`;
  const path = document.createElementNS(byId("edges").namespaceURI, "path");
  path.setAttribute("d", `${curve} m-4 -3 l4 3 l-4 3`);
  path.setAttribute("class", kind);
  return path;
}

// Start-up

function startExplorer() {
  byId("no-notes").textContent = "There are no notes yet.";
  if (!notes.length) return;
  byId("no-notes").hidden = true;
  byId("explorer").hidden = false;
  byId("search").addEventListener("input", search);
  byId("search").addEventListener("keydown", onSearchKey);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    if (event.target === byId("search")) return;
    event.preventDefault();
    byId("search").focus();
    byId("search").select();
  });
  new ResizeObserver(drawEdges).observe(byId("graph"));
  search();
}

function startTheme() {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const chosen = document.documentElement.dataset;
  const isDark = () => (chosen.theme ? chosen.theme === "dark" : system.matches);
  const label = () => (button.textContent = isDark() ? "Light theme" : "Dark theme");
  button.addEventListener("click", () => {
    chosen.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  button.hidden = false;
  label();
}

function showCut() {
  const cut = byId("cut");
  if (!cut) return;
  // The marker is sticky, so its own offset says where it is stuck and not where it belongs.
  const lines = cut.parentElement;
  lines.scrollTop = cut.nextElementSibling.offsetTop - lines.clientHeight / 2;
}

startTheme();
showCut();
startExplorer();
