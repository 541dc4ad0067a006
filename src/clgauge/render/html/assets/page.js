"use strict";

const byText = new Intl.Collator("en", { numeric: true }).compare;

// Only the rows in view are in the document, so that thousands sort and filter at once.
function enliven(card) {
  const body = card.querySelector("tbody");
  const [filter, count, more] = ["input", "output", ".more"].map((name) => card.querySelector(name));
  const headings = [...card.querySelectorAll("th")];
  const asWritten = [...body.rows].map((element) => ({ element }));
  const atFirst = asWritten.filter((row) => !row.element.hidden).length;
  const step = 500;
  let rows = asWritten;
  let limit = atFirst;

  function show() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = (row) => (row.text ??= [...row.element.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
    const matches = rows.filter((row) => words.every((word) => textOf(row).includes(word)));
    const shown = matches.slice(0, limit).map((row) => row.element);
    for (const element of shown) element.hidden = false;
    body.replaceChildren(...shown);
    const total = `${rows.length} ${rows.length === 1 ? "row" : "rows"}`;
    count.textContent = words.length > 0 ? `${matches.length} of ${total}` : total;
    more.hidden = shown.length === matches.length;
    more.textContent = `Show ${Math.min(step, matches.length - shown.length)} more`;
  }

  // Numbers come first, then words, then empty cells, in either direction.
  function sorted(column, sign) {
    const keyed = asWritten.map((row) => {
      const cell = row.element.cells[column];
      const order = cell.getAttribute("data-order");
      return { row, text: cell.textContent, order: Number(order), rank: order ? 0 : cell.textContent ? 1 : 2 };
    });
    keyed.sort((a, b) => a.rank - b.rank || sign * (a.rank === 0 ? a.order - b.order : byText(a.text, b.text)));
    return keyed.map((key) => key.row);
  }

  headings.forEach((heading, column) =>
    heading.addEventListener("click", () => {
      const next = { null: "ascending", ascending: "descending" }[heading.getAttribute("aria-sort")];
      for (const other of headings) other.removeAttribute("aria-sort");
      if (next) heading.setAttribute("aria-sort", next);
      rows = next ? sorted(column, next === "ascending" ? 1 : -1) : asWritten;
      show();
    }),
  );
  filter.addEventListener("input", () => {
    limit = atFirst;
    show();
  });
  more.addEventListener("click", () => {
    limit += step;
    show();
  });
  show();
}

// A browser shows a <title> late, and would show it beside ours, so a hovered one is set aside.
function showTip(event) {
  const tip = document.getElementById("tip");
  const mark = event.target.closest?.(".chart g");
  tip.hidden = !mark;
  if (!mark) return;
  const title = mark.querySelector("title");
  if (title) mark.dataset.tip = title.textContent;
  title?.remove();
  const [first, ...others] = mark.dataset.tip.split("\n");
  tip.replaceChildren(Object.assign(document.createElement("b"), { textContent: first }), others.join("\n"));
  tip.style.left = "0";
  const { clientWidth, clientHeight } = document.documentElement;
  const beside = (at, size, room) => `${Math.max(4, at + 18 + size < room ? at + 14 : at - 14 - size)}px`;
  tip.style.top = beside(event.clientY, tip.offsetHeight, clientHeight);
  tip.style.left = beside(event.clientX, tip.offsetWidth, clientWidth);
}

function saveChart(button) {
  const chart = button.parentElement.querySelector("svg").cloneNode(true);
  const create = (name, textContent) => Object.assign(document.createElementNS(chart.namespaceURI, name), { textContent });
  for (const mark of chart.querySelectorAll("[data-tip]")) mark.prepend(create("title", mark.dataset.tip));
  chart.prepend(create("style", document.getElementById("chart-style").textContent));
  const file = new Blob([new XMLSerializer().serializeToString(chart)], { type: "image/svg+xml" });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: button.dataset.file }).click();
}

document.querySelectorAll(".table").forEach(enliven);
for (const button of document.querySelectorAll("figure > button")) button.addEventListener("click", () => saveChart(button));
for (const name of ["pointermove", "pointerdown"]) document.addEventListener(name, showTip);
document.addEventListener("scroll", () => (document.getElementById("tip").hidden = true));
