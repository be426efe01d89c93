// The map: each file as a bar of its parts, and between the bars the ranges that differ.
"use strict";

const byId = (id) => document.getElementById(id);

// Children that are strings become text nodes, so nothing from a file is parsed as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const number = (value) => value.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const rangeText = (range) => range && `${counted(range[1], "byte")} at offset 0x${range[0].toString(16)}`;

const PART_KINDS = [
  ["table", /\.(dyn|rel|gnu\.(hash|version)|hash|symtab|strtab|shstrtab)|index|header/],
  ["data", /\.(s?rodata|s?data|tdata|got|eh_frame|gcc_except|(init|fini)_array)|^contents/],
  ["code", /\.(text|init|fini|plt)|^member/],
];

class FileMap {
  // `onPick` gets the function whose band is nearest to a click.
  constructor(unit, onPick) {
    this.unit = unit;
    this.starts = unit.parts.map((parts) => parts[0]?.[1] ?? 0);
    const sizes = unit.parts.map((parts) => parts.reduce((sum, part) => sum + part[2], 0));
    this.size = Math.max(...sizes);
    byId("map").hidden = !this.size;
    if (!this.size) return;
    ["old-bar", "new-bar"].forEach((id, side) => this.drawBar(byId(id), side));
    const links = byId("links");
    this.chosen = this.path("chosen", []);
    const bands = ["layout", "metadata", "content"].map((cause) =>
      this.path(cause, unit.regions.filter((it) => it[3] === cause).map((it) => [it[1], it[2]])));
    links.replaceChildren(...bands, this.chosen);
    links.onmousemove = (event) => {
      const region = this.nearest(event, unit.regions, (it) => [it[1], it[2]]);
      this.tell(region ? `${region[0]}: ${rangeText(region[2] ?? region[1])}` : "");
    };
    links.onclick = (event) => {
      const found = this.nearest(event, unit.functions, (it) => it.ranges);
      if (found) onPick(found);
    };
    byId("map").onmouseleave = () => this.tell("");
    this.tell("");
  }

  tell(text) {
    byId("pointed").textContent = text;
  }

  // From 0 to 1 across the map.
  position(offset, side) {
    return (offset - this.starts[side]) / this.size;
  }

  drawBar(bar, side) {
    const visibleParts = this.unit.parts[side].filter((part) => part[2] / this.size > 0.0003);
    bar.replaceChildren(...visibleParts.map(([name, offset, size]) => {
      const share = size / this.size;
      const kind = /^(padding|gap)/.test(name) ? null : PART_KINDS.find(([, form]) => form.test(name));
      const label = name.replace(/^(section|member) (?!headers)/, "");
      const part = element("span", kind?.[0] ?? "", share * 140 > label.length ? label : "");
      part.style.left = `${100 * this.position(offset, side)}%`;
      part.style.width = `${100 * share}%`;
      part.onmouseenter = () => this.tell(`${name}: ${rangeText([offset, size])}`);
      return part;
    }));
  }

  // The left and right edge on each bar. What one file lacks narrows to a point.
  edges(ranges) {
    const ends = ranges.map((it, side) => it && [it[0], it[0] + it[1]].map((at) => this.position(at, side)));
    return ends.map((it, side) => it ?? [ends[1 - side][0], ends[1 - side][0]]);
  }

  outline(pairs) {
    return pairs.filter((ranges) => ranges[0] || ranges[1]).map((ranges) => {
      const [[a, b], [c, d]] = this.edges(ranges).map((ends) => ends.map((x) => (1000 * x).toFixed(1)));
      return `M${a} 0H${b}C${b} 50 ${d} 50 ${d} 100H${c}C${c} 50 ${a} 50 ${a} 0Z`;
    }).join("");
  }

  path(className, pairs) {
    const path = document.createElementNS(byId("links").namespaceURI, "path");
    path.setAttribute("class", className);
    path.setAttribute("d", this.outline(pairs));
    return path;
  }

  highlight(ranges) {
    this.chosen?.setAttribute("d", this.outline([ranges]));
  }

  nearest(event, items, rangesOf) {
    const box = byId("links").getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width;
    const side = event.clientY - box.top > box.height / 2 ? 1 : 0;
    let best = null;
    let least = 6 / box.width;
    for (const item of items) {
      const ranges = rangesOf(item);
      if (!ranges[0] && !ranges[1]) continue;
      const [left, right] = this.edges(ranges)[side];
      const distance = Math.max(left - x, x - right, 0);
      if (distance < least) [best, least] = [item, distance];
    }
    return best;
  }
}
