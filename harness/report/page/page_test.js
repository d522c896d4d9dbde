// Appended to a report by page_test.cpp. It works the page as a reader would, and notes what it sees.

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @returns {string} which picture shows in the middle after a drag to the right, and after one to the left */
function dragComparison() {
  const wipe = all(".wipe")[0];
  wipe.scrollIntoView({ block: "center" });
  const box = wipe.getBoundingClientRect();
  for (const picture of wipe.querySelectorAll("img")) picture.style.pointerEvents = "auto";
  return [0.9, 0.1]
    .map((share) => {
      wipe.dispatchEvent(new PointerEvent("pointermove", { buttons: 1, clientX: box.x + share * box.width }));
      return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 3)?.className;
    })
    .join(" ");
}

/** @returns {string[]} what is said of the cell that the Tab key reaches, and of the one two to its left */
function walkRedraws() {
  all(".failure a")[0].click();
  const strip = all(".redraws:has(td.stale)")[0];
  const said = () => strip.querySelector("output")?.innerText ?? "";
  /** @type {HTMLElement} */ (strip.querySelector("[tabindex='0']")).click();
  const first = said();
  for (const key of ["ArrowLeft", "ArrowLeft"]) document.activeElement?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return [first, said()];
}

/**
 * @param {string} color
 * @returns {number}
 */
function luminance(color) {
  const [red, green, blue] = (color.match(/[\d.]+/g) ?? [])
    .map((level) => Number(level) / 255)
    .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @returns {number} the lowest contrast of any text with what is behind it, as WCAG defines it */
function leastContrast() {
  const row = all(".strip tr")[1];
  for (let reason = 0; reason < 24; ++reason) row.insertAdjacentHTML("beforeend", `<td class="r${reason}">1</td>`);
  let least = Infinity;
  for (const text of all("h1, h2, h3, p, a, b, dt, dd, td, th, li, pre, span, footer")) {
    let behind = text;
    while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)" && behind.parentElement) behind = behind.parentElement;
    const levels = [luminance(getComputedStyle(text).color), luminance(getComputedStyle(behind).backgroundColor)];
    least = Math.min(least, (Math.max(...levels) + 0.05) / (Math.min(...levels) + 0.05));
  }
  return least;
}

/** @returns {number} the tables that lose their row names when scrolled to their end */
function tablesLosingNames() {
  return all(".scroll:has(th[scope='row'])").filter((box) => {
    box.scrollLeft = box.scrollWidth;
    const name = box.querySelector("th[scope='row']")?.getBoundingClientRect();
    return !name || name.left < box.getBoundingClientRect().left - 1 || name.width > 0.7 * innerWidth;
  }).length;
}

window.addEventListener("load", () => {
  const firstScreen = all("#verdict, #right, #worth, #facts").filter((part) => part.getBoundingClientRect().bottom <= innerHeight);
  let copied = "";
  navigator.clipboard.writeText = async (text) => void (copied = text);
  all(".command button")[0].click();
  const seen = {
    verdict: all("h1")[0].textContent,
    banner: all("#verdict")[0].innerText,
    firstScreen: firstScreen.map((part) => part.innerText).join("\n"),
    sections: all(".section").map((section) => section.id).join(" "),
    injected: all("u, #injected").length,
    outside: all("[src]:not([src^='data:']), [href]:not([href^='#'])").length,
    deadLinks: all("a").filter((link) => !document.getElementById(link.getAttribute("href")?.slice(1) ?? "")).length,
    pictures: [...document.images].filter((image) => image.naturalWidth > 0).map((image) => image.className).join(" "),
    opensAt: Number(/** @type {HTMLInputElement} */ (all(".wipe input")[0]).value),
    shown: dragComparison(),
    why: walkRedraws(),
    copied,
    scalingLines: all("#scaling polyline").length,
    stepMarks: all("#trends .step").map((mark) => mark.textContent).join(" "),
  };
  for (const part of document.querySelectorAll("details")) part.open = true;
  const unfolded = {
    width: innerWidth,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    tablesLosingNames: tablesLosingNames(),
    isDark: luminance(getComputedStyle(document.body).backgroundColor) < 0.5,
    contrast: leastContrast(),
  };
  const notes = JSON.stringify({ ...seen, ...unfolded }).replace(/[<>&\u00a0]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  parent.postMessage(notes, "*");
});
