// The lists, tables and side-by-side code. It follows map.js in one script.

const BATCH = 200;
const CONTEXT = 4;
const units = JSON.parse(byId("units").textContent);
let unit = null;
let map = null;

const badge = (kind, text) => element("span", `badge ${kind}`, text);
const identifier = (text) => element("bdi", "mono", text);

// Draws a batch at a time, and the next when the reader scrolls near the end.
function fill(container, items, draw, emptyText = "") {
  let drawn = 0;
  const more = () => {
    const batch = items.slice(drawn, drawn + BATCH);
    container.append(...batch.flatMap((item, place) => draw(item, items[drawn + place - 1])));
    drawn += batch.length;
  };
  container.replaceChildren(items.length ? "" : element("p", "empty", emptyText));
  container.scrollTop = 0;
  container.onscroll = () => {
    if (container.scrollHeight - container.scrollTop < 3 * container.clientHeight) more();
  };
  more();
  return (item) => {
    while (drawn <= items.indexOf(item)) more();
  };
}

// A filterable list of which one entry is chosen. The arrow keys move through it.
class Picker {
  constructor(container, describe, onChoose) {
    Object.assign(this, { container, describe, onChoose });
    container.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const next = step && this.items[this.items.indexOf(this.chosen) + step];
      if (!next) return;
      event.preventDefault();
      this.choose(next);
      this.buttons.get(next).focus();
    };
  }

  show(items) {
    this.items = items;
    this.buttons = new Map();
    this.drawUpTo = fill(this.container, items, (item, before) => this.draw(item, before), "Nothing matches.");
    this.choose(items.includes(this.chosen) ? this.chosen : items[0]);
  }

  draw(item, before) {
    const { title, mark, lines } = this.describe(item);
    const small = lines.filter(Boolean).map((line) => element("small", "", line));
    const button = element("button", "item", element("span", "name", identifier(title), mark), ...small);
    button.title = item.name;
    button.onclick = () => this.choose(item);
    this.buttons.set(item, button);
    return item.group === before?.group ? [button] : [element("div", "group", item.group), button];
  }

  choose(item) {
    this.buttons.get(this.chosen)?.removeAttribute("aria-current");
    this.chosen = item;
    this.drawUpTo(item);
    this.buttons.get(item)?.setAttribute("aria-current", "true");
    this.buttons.get(item)?.scrollIntoView({ block: "nearest" });
    this.onChoose(item);
  }
}

function matcher(input) {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
}

// `text` with the words marked that are not in `other`.
function marked(text, other) {
  if (!text || !other) return [text ?? ""];
  const [own, others] = [text, other].map((it) => it.match(/[\w.@]+|\s+|[^]/gu));
  let start = 0;
  while (start < own.length && own[start] === others[start]) start++;
  let end = 0;
  const room = Math.min(own.length, others.length) - start;
  while (end < room && own.at(-1 - end) === others.at(-1 - end)) end++;
  const mark = (word) => element("mark", "", word);
  if (own.length === others.length) return own.map((word, at) => (word === others[at] ? word : mark(word)));
  const middle = own.slice(start, own.length - end).join("");
  return [own.slice(0, start).join(""), mark(middle), own.slice(own.length - end).join("")];
}

// A row is [mark, old address, label, text, new address, label, text], or [count] if left out.
function drawRow([mark, ...fields]) {
  const sides = [fields.slice(0, 3), [fields[3], fields[4], fields[5] ?? fields[2]]];
  return element("div", "row", ...sides.map(([address, label, text], side) => {
    if (!address) return element("div", "side absent");
    const words = mark === "~" ? marked(text, sides[1 - side][2]) : [text];
    return element("div", `side ${mark === "=" ? "" : ["old", "new"][side]}`,
      element("span", "address", address),
      element("span", "label", label && `${label}:`),
      element("span", "text", ...words));
  }));
}

// Runs of unchanged rows far from any change become {hidden: rows}.
function folded(rows) {
  const isNear = rows.map(() => false);
  rows.forEach((row, at) => {
    if (row.length === 1) isNear[at] = true;
    else if (row[0] !== "=") isNear.fill(true, Math.max(0, at - CONTEXT), at + CONTEXT + 1);
  });
  const entries = [];
  rows.forEach((row, at) => {
    if (isNear[at]) entries.push(row);
    else if (entries.at(-1)?.hidden) entries.at(-1).hidden.push(row);
    else entries.push({ hidden: [row] });
  });
  return entries.flatMap((entry) => (entry.hidden?.length < 4 ? entry.hidden : [entry]));
}

function drawEntry(entry) {
  if (entry.length > 1) return drawRow(entry);
  const count = counted(entry.hidden?.length ?? Number(entry[0]), "unchanged instruction");
  const fold = element("button", "fold", entry.hidden ? `Show ${count}` : `${count} left out`);
  fold.disabled = !entry.hidden;
  fold.onclick = () => {
    const rest = entry.hidden.slice(10 * BATCH);
    fold.replaceWith(...entry.hidden.slice(0, 10 * BATCH).map(drawRow), rest.length ? drawEntry({ hidden: rest }) : "");
  };
  return fold;
}

function showFunction(change) {
  const title = change ? [
    element("h3", "", identifier(change.name), element("span", "", change.summary)),
    element("p", "dim", change.notes.join("; ")),
  ] : [];
  byId("function-title").replaceChildren(...title);
  const rows = change?.rows ? change.rows.split("\n").map((line) => line.split("\t")) : [];
  const label = rows.reduce((most, row) => Math.max(most, row[2]?.length ?? 0, row[5]?.length ?? 0), 0);
  byId("code").style.setProperty("--label", `${label && label + 2}ch`);
  fill(byId("code"), folded(rows), drawEntry, change ? "No instructions to show." : "");
  map.highlight(change?.ranges ?? [null, null]);
}

const functionPicker = new Picker(byId("function-list"), (change) => ({
  title: change.name,
  mark: change.status === "changed" ? "" : badge(change.status, change.status),
  lines: [change.hints, change.summary],
}), showFunction);

function filterFunctions() {
  const matches = matcher(byId("function-filter"));
  const group = byId("group-filter").value;
  functionPicker.show(unit.functions.filter((it) =>
    (!group || it.group === group) && matches(it.name, it.summary, ...it.notes)));
}

function drawRecord([what, old, now, ...rest]) {
  const side = (text, other, name) => element("div", `mono ${text === null ? "absent" : name}`, ...marked(text, other));
  return element("div", "record", element("div", "", what), side(old, now, "old"), side(now, old, "new"),
    ...rest.map((text) => element("div", "mono dim", text)));
}

const CAUSES = { content: "changed", layout: "only moved", metadata: "metadata" };
const drawRegion = ([owner, old, now, cause]) => element("div", "record",
  ...[owner, rangeText(old), rangeText(now), CAUSES[cause]].map((text) => element("div", "", text ?? "")));

const TABS = [
  { key: "functions", title: "Functions" },
  { key: "findings", title: "Outside any structure", heads: ["What", "Old", "New", "Contents"] },
  { key: "data", title: "Data and strings", heads: ["Where", "Old", "New", "Used by"] },
  { key: "loader", title: "Loader", heads: ["What", "Old", "New"] },
  { key: "metadata", title: "Metadata", heads: ["What", "Old", "New"] },
  { key: "attributes", title: "Attributes", heads: ["What", "Old", "New"] },
  { key: "regions", title: "Byte ranges", heads: ["Owner", "Old", "New", "Cause"], draw: drawRegion },
];

function showTab(tab) {
  for (const button of byId("tabs").children) button.setAttribute("aria-selected", button.id === `tab-${tab?.key}`);
  byId("functions").hidden = tab?.key !== "functions";
  byId("table").hidden = tab?.key === "functions";
  if (tab?.key === "functions") return filterFunctions();
  map.highlight([null, null]);
  fill(byId("table"), unit[tab?.key] ?? [], tab?.draw ?? drawRecord, "There is nothing more to show.");
  if (tab) byId("table").prepend(element("div", "record group", ...tab.heads.map((head) => element("div", "", head))));
}

function pickFunction(change) {
  byId("function-filter").value = byId("group-filter").value = "";
  functionPicker.chosen = change;
  showTab(TABS[0]);
}

function showUnit(chosen) {
  document.querySelector("main").hidden = !chosen;
  if (!chosen) return;
  unit = chosen;
  map = new FileMap(unit, pickFunction);
  byId("unit-title").replaceChildren(badge(unit.verdict, unit.verdictText), identifier(unit.name), element("span", "dim", unit.sentence));
  byId("notes").replaceChildren(...unit.notes.map((note) => element("p", "", note)));
  const groups = [...new Set(unit.functions.map((change) => change.group))];
  byId("group-filter").replaceChildren(new Option("All kinds", ""), ...groups.map((group) => new Option(group)));
  // A file that was found by the name of a function opens at that function.
  byId("function-filter").value = matcher(byId("file-filter"))(unit.name, unit.verdictText) ? "" : byId("file-filter").value;
  const tabs = TABS.filter((tab) => unit[tab.key].length);
  byId("tabs").replaceChildren(...tabs.map((tab) => {
    const button = element("button", "", tab.title, badge("", number(unit[tab.key].length)));
    button.id = `tab-${tab.key}`;
    button.setAttribute("role", "tab");
    button.onclick = () => showTab(tab);
    return button;
  }));
  showTab(tabs[0]);
}

const filePicker = new Picker(byId("file-list"), (it) => {
  const slash = it.name.lastIndexOf("/");
  return {
    title: it.name.slice(slash + 1),
    mark: badge(it.verdict, it.verdictText),
    lines: [it.name.slice(0, slash + 1), it.sentence],
  };
}, showUnit);

function filterFiles() {
  const matches = matcher(byId("file-filter"));
  filePicker.show(units.filter((it) => matches(it.name, it.verdictText) || it.functions.some((change) => matches(change.name))));
}

byId("file-filter").oninput = filterFiles;
byId("function-filter").oninput = byId("group-filter").onchange = filterFunctions;
filterFiles();
