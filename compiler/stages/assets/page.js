"use strict";
// A row is [text, source lines, kind, note]. Text reaches the page only as text nodes.
const ROW_HEIGHT = 18, LETTER_WIDTH = 7.3, SPARE_ROWS = 12;
const C_WORDS = "auto|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|" +
  "goto|if|inline|int|long|register|restrict|return|short|signed|sizeof|static|struct|switch|" +
  "typedef|union|unsigned|void|volatile|while";
const STRING = String.raw`(?<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+')`;
const C = new RegExp(String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))|${STRING}|` +
  String.raw`(?<word>^\s*#\s*\w+|\b(?:${C_WORDS})\b)|(?<figure>\b\d[\w.]*)`, "g");
const IR = /(?<figure>'.*')|(?<value>[%$]&?[\w.]+)|(?<text>@[\w.$]+)|(?<word>\bb\d+\b)/g;
const MACHINE = /(?<value>%\w+|\b(?:f?[ast]\d+|sp|ra|gp|zero)\b)|(?<word>\.L\w+)/g;
const BYTES = /(?<lines>^ +[0-9a-f]+(?=  ))|(?<figure>(?<=^ +[0-9a-f]+  )(?:[0-9a-f]{2}(?: |$))+)|(?<value>%\w+)/g;
const TREE = /(?<lines>^[│├└─ ]+(?:[a-z ]+:)?)|(?<value> <[^<= ].*>$)/g;
const COLOURS = {source: C, preprocessed: C, tree: TREE, assembly: MACHINE, object: BYTES, linked: BYTES};

let selected = 0;  // The source line, or 0 for none.

function span(text, kind) {
  const made = document.createElement("span");
  made.className = kind;
  made.textContent = text;
  return made;
}

function coloured(text, pattern) {
  const whole = span("", "code");
  let end = 0;
  for (const found of text.matchAll(pattern)) {
    const kind = Object.keys(found.groups).find(name => found.groups[name] !== undefined);
    whole.append(text.slice(end, found.index), span(found[0], kind));
    end = found.index + found[0].length;
  }
  whole.append(text.slice(end));
  return whole;
}

// For each source row, how many of its characters continue a comment from the rows above.
function commentEnds(rows) {
  let isOpen = false;
  return rows.map(([text]) => {
    const close = text.indexOf("*/");
    if (isOpen && close < 0) return text.length;
    const end = isOpen ? close + 2 : 0;
    const last = [...text.slice(end).matchAll(C)].at(-1)?.groups.comment ?? "";
    isOpen = last.startsWith("/*") && !last.slice(2).endsWith("*/");
    return end;
  });
}

const isChange = row => row[2] === "added" || row[2] === "removed";

class Pane {
  constructor(section, views, button) {
    Object.assign(this, {section, views, button, cursor: -1, marks: []});
    this.list = section.querySelector(".list");
    this.box = section.querySelector(".rows");
    this.menu = section.querySelector("select");
    this.menu.append(...views.map(view => new Option(view.name)));
    this.menu.hidden = !views[0].name;
    this.menu.onchange = () => this.show(this.menu.selectedIndex);
    this.list.onscroll = () => this.draw();
    this.list.onclick = event => this.click(event);
    this.list.onkeydown = event => this.press(event);
    section.querySelector(".previous").onclick = () => this.jump(-1);
    section.querySelector(".next").onclick = () => this.jump(1);
    section.querySelector(".enlarge").onclick = () => enlarge(this);
    button.onclick = () => this.visit();
    new ResizeObserver(() => this.draw()).observe(this.list);
    this.show(0);
  }

  show(number) {
    const view = this.views[number], hint = this.section.querySelector(".hint");
    this.menu.selectedIndex = number;
    hint.textContent = hint.title = view.hint;
    this.rows = view.rows;
    this.cursor = -1;
    const longest = this.rows.reduce((most, row) => Math.max(most, row[0].length + row[3].length), 0);
    this.box.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    this.box.style.minWidth = `max(100%, ${longest + 6}ch)`;
    this.section.style.setProperty("--text-width", `${(longest + 10) * LETTER_WIDTH}px`);
    this.mark();
    this.reveal();
  }

  // From the IR on, a line that goes on with a statement shares that statement's code.
  marksRow([, lines]) {
    const isCode = !["source", "preprocessed", "tree"].includes(this.section.id);
    return lines.includes(selected) || (isCode && lines.includes(data.owners[selected]));
  }

  // A pass counts only if it changed something of the line.
  countIn(view) {
    const isPass = this.section.id === "passes";
    return view.rows.filter(row => this.marksRow(row) && (!isPass || isChange(row))).length;
  }

  follow(isOrigin) {
    const counts = this.views.map(view => this.countIn(view));
    this.views.forEach((view, number) => {
      const mark = counts[number] && this.section.id === "passes" ? "● " : "";
      this.menu.options[number].text = mark + view.name;
    });
    const first = counts.findIndex(Boolean);
    if (!isOrigin && first >= 0 && !counts[this.menu.selectedIndex]) this.show(first);
    this.mark();
    if (!isOrigin) this.reveal();
    const isCounted = selected && this !== panes[0];
    const count = this.section.id === "passes" ? counts.filter(Boolean).length : this.marks.length;
    this.button.querySelector(".count").textContent = isCounted ? count : "";
  }

  mark() {
    this.marks = [];
    this.rows.forEach((row, number) => this.marksRow(row) && this.marks.push(number));
    for (const button of this.section.querySelectorAll(".previous, .next")) {
      button.disabled = !this.marks.length;
    }
    this.draw();
  }

  // Bring the first mark into view, or in a pass the first change.
  reveal() {
    const changed = this.marks.find(number => isChange(this.rows[number]));
    const first = changed ?? this.marks[0];
    if (first === undefined) {
      if (this.cursor < 0) this.scrollTo(Math.max(this.rows.findIndex(isChange), 0), 0);
      return;
    }
    this.cursor = first;
    this.scrollTo(first, this.marks.at(-1) - first);
  }

  scrollTo(first, extra) {
    const top = first * ROW_HEIGHT, height = (extra + 1) * ROW_HEIGHT;
    const {scrollTop, clientHeight} = this.list;
    if (top < scrollTop || top + height > scrollTop + clientHeight) {
      this.list.scrollTop = top - Math.max((clientHeight - height) / 2, 2 * ROW_HEIGHT);
    }
    this.draw();
  }

  draw() {
    const first = Math.max(Math.floor(this.list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const count = Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const state = [first, count, selected, this.cursor, this.menu.selectedIndex].join();
    if (state === this.drawn) return;
    this.drawn = state;
    const rows = this.rows.slice(first, first + count);
    this.box.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.box.replaceChildren(...rows.map((row, number) => this.element(row, first + number)));
    const cursor = this.box.querySelector(".cursor");
    if (cursor) this.list.setAttribute("aria-activedescendant", cursor.id);
    else this.list.removeAttribute("aria-activedescendant");
  }

  element([text, lines, kind, note], number) {
    const row = document.createElement("div"), isMarked = this.marksRow(this.rows[number]);
    row.id = `${this.section.id}-${number}`;
    row.dataset.number = number;
    row.className = `row ${kind}`;
    row.classList.toggle("linked", lines.length > 0);
    row.classList.toggle("marked", isMarked);
    row.classList.toggle("cursor", number === this.cursor);
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", isMarked);
    if (this.section.id === "source") {
      const end = comments[number];
      row.append(span(String(number + 1).padStart(String(this.rows.length).length), "line"));
      row.append(span(text.slice(0, end), "comment"));
      text = text.slice(end);
    }
    const isPlain = kind === "" || kind === "heading";
    row.append(isPlain ? coloured(text, COLOURS[this.section.id] ?? IR) : span(text, "code"));
    if (note) row.append(span(note, "note"));
    return row;
  }

  click(event) {
    const row = event.target.closest(".row");
    if (row && getSelection().isCollapsed) this.choose(Number(row.dataset.number));
  }

  choose(number) {
    this.cursor = Math.min(Math.max(number, 0), this.rows.length - 1);
    const lines = this.rows[this.cursor][1];
    if (lines.length && !lines.includes(selected)) select(lines[0], this);
    const top = this.cursor * ROW_HEIGHT, {scrollTop, clientHeight} = this.list;
    this.list.scrollTop = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
    this.draw();
  }

  // To the start of the next or the previous run of marked rows.
  jump(direction) {
    const starts = this.marks.filter((number, place) => this.marks[place - 1] !== number - 1);
    if (direction < 0) starts.reverse();
    const next = starts.find(number => (number - this.cursor) * direction > 0) ?? starts[0];
    if (next === undefined) return;
    this.cursor = next;
    this.scrollTo(next, 0);
  }

  turn(direction) {
    this.show((this.menu.selectedIndex + direction + this.views.length) % this.views.length);
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const page = Math.max(Math.floor(this.list.clientHeight / ROW_HEIGHT) - 1, 1);
    const steps = {
      ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity, Enter: 0,
    };
    const actions = {
      n: () => this.jump(1), p: () => this.jump(-1), e: () => enlarge(this),
      "]": () => this.turn(1), "[": () => this.turn(-1),
    };
    if (event.key in steps) this.choose(this.cursor + steps[event.key]);
    else if (event.key in actions) actions[event.key]();
    else return;
    event.preventDefault();
  }

  visit() {
    if (stages.classList.contains("single") && !this.section.classList.contains("large")) enlarge(this);
    this.section.scrollIntoView({block: "nearest"});
    this.list.focus({preventScroll: true});
  }
}

// Give one stage all the room, or if it has that, bring the others back.
function enlarge(chosen) {
  if (chosen === panes[0]) return;
  const isLarge = !chosen.section.classList.contains("large");
  stages.classList.toggle("single", isLarge);
  for (const pane of panes) {
    pane.section.classList.toggle("large", isLarge && pane === chosen);
    pane.section.querySelector(".enlarge").setAttribute("aria-pressed", isLarge && pane === chosen);
  }
  for (const pane of panes) pane.reveal();
  chosen.section.scrollIntoView({block: "nearest"});
}

function select(line, origin) {
  selected = line;
  for (const pane of panes) pane.follow(pane === origin || !line);
  history.replaceState(null, "", line ? `#L${line}` : "#");
  const isIn = id => panes.find(pane => pane.section.id === id).marks.length > 0;
  let fate = isIn("ir-before") ? "has no instruction of its own left" : "makes no code";
  if (isIn("assembly")) fate = "is marked at each stage";
  if (line in data.owners) fate = `goes on from line ${data.owners[line]}, and shares its code`;
  document.getElementById("status").textContent = line ? `Line ${line} ${fate}.` : "";
}

function selectByAddress() {
  const line = Number(/^#L(\d+)$/.exec(location.hash)?.[1]);
  if (line >= 1 && line <= panes[0].rows.length) select(line, null);
}

const root = document.documentElement, stages = document.getElementById("stages");
const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => root.classList.toggle("dark", darkness.matches);
darkness.onchange();
document.getElementById("theme").onclick = () => root.classList.toggle("dark");

const sections = document.querySelectorAll(".pane"), buttons = document.querySelectorAll("nav button");
const data = JSON.parse(document.getElementById("data").textContent);
const comments = commentEnds(data.panes[0][0].rows);
const panes = data.panes.map((views, number) => new Pane(sections[number], views, buttons[number]));
document.onkeydown = event => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") select(0, null);
  else if (/^[1-9]$/.test(event.key) && event.target.tagName !== "SELECT") panes[event.key - 1].visit();
};
window.onhashchange = selectByAddress;
selectByAddress();
panes[0].list.focus();
