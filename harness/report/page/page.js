// What the page does. All that it says is in its markup, so it can be read without this.

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
const enclosing = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Unfolds whatever hides the place that a link names.
 * @param {string} hash
 * @returns {void}
 */
function reveal(hash) {
  const place = document.getElementById(hash.slice(1));
  for (let part = place; part; part = part.parentElement) {
    if (part instanceof HTMLDetailsElement) part.open = true;
  }
  place?.scrollIntoView();
}
window.addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

/**
 * @param {HTMLElement} button
 * @returns {Promise<void>}
 */
async function copyCommand(button) {
  const command = /** @type {HTMLElement} */ (button.previousElementSibling);
  try {
    await navigator.clipboard.writeText(command.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    // A page that is served without TLS, or inside a CI system's frame, has no clipboard of its own.
    getSelection()?.selectAllChildren(command);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// Each slider sets where its expected picture gives way to the actual one, and dragging the picture moves it.
for (const slider of document.querySelectorAll("input")) {
  const wipe = /** @type {HTMLElement} */ (slider.parentElement);
  /** @returns {void} */
  const follow = () => wipe.style.setProperty("--split", `${slider.value}%`);
  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  const drag = (event) => {
    if (event.buttons !== 1) return;
    const box = wipe.getBoundingClientRect();
    slider.value = String((100 * (event.clientX - box.left)) / box.width);
    follow();
  };
  slider.addEventListener("input", follow);
  wipe.addEventListener("pointermove", drag);
  wipe.addEventListener("pointerdown", (event) => {
    drag(event);
    if (event.isTrusted) wipe.setPointerCapture(event.pointerId);
  });
}

/**
 * Says below the strip what the cell holds, and makes the cell the strip's one stop for the Tab key.
 * @param {HTMLElement} cell
 * @returns {void}
 */
function chooseCell(cell) {
  const strip = /** @type {HTMLElement} */ (cell.closest(".redraws"));
  for (const other of strip.querySelectorAll("td[tabindex]")) other.removeAttribute("tabindex");
  cell.tabIndex = 0;
  cell.focus();
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const frame = /** @type {HTMLTableElement} */ (row.closest("table")).rows[0].cells[[...row.children].indexOf(cell)];
  const said = /** @type {HTMLElement} */ (strip.querySelector("output"));
  const edit = frame.title ? `, which edits ${frame.title}` : "";
  said.textContent = `${row.cells[0].textContent}, frame ${frame.textContent}${edit}\n${cell.title || "Nothing was redrawn."}`;
}

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], Home: [0, -1e6], End: [0, 1e6] };

document.addEventListener("keydown", (event) => {
  const cell = enclosing(event.target, ".strip td");
  const step = ARROWS[event.key];
  if (!(cell instanceof HTMLTableCellElement) || !step || event.altKey) return;
  event.preventDefault();
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const cells = /** @type {HTMLTableElement} */ (row.closest("table")).rows[row.rowIndex + step[0]]?.cells;
  const next = cells?.[Math.min(Math.max(cell.cellIndex + step[1], 1), cells.length - 1)];
  if (next?.tagName === "TD") chooseCell(next);
});

document.addEventListener("focusin", (event) => {
  const cell = enclosing(event.target, ".strip td");
  if (cell && !cell.closest(".redraws")?.querySelector("output")?.textContent) queueMicrotask(() => chooseCell(cell));
});

document.addEventListener("click", (event) => {
  const cell = enclosing(event.target, ".strip td");
  const button = enclosing(event.target, ".command button");
  const link = enclosing(event.target, "a[href^='#']");
  if (cell) chooseCell(cell);
  if (button) void copyCommand(button);
  if (link instanceof HTMLAnchorElement) reveal(link.hash);
});
