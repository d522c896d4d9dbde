// Appended to a report by page_test.cpp. It works the page as a reader would, and notes what it sees.
window.addEventListener("load", () => {
  /**
   * @param {string} selector
   * @returns {HTMLElement[]}
   */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

  const slider = /** @type {HTMLInputElement} */ (all(".wipe input")[0]);
  slider.scrollIntoView({ block: "center" });
  /**
   * @param {number} value
   * @returns {string | undefined} which picture shows in the middle with the slider there
   */
  const shownAt = (value) => {
    slider.value = String(value);
    slider.dispatchEvent(new Event("input"));
    const box = all(".wipe .actual")[0].getBoundingClientRect();
    return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)?.className;
  };
  const shown = [shownAt(90), shownAt(10)];

  const opened = [all("details[open]").length];
  all("details:not([open]) summary")[0].click();
  opened.push(all("details[open]").length);

  const seen = {
    first: document.body.firstElementChild?.id,
    verdict: all("h1")[0].textContent,
    sections: all("section").map((section) => section.id).join(" "),
    injected: all("u, #injected").length,
    outside: all("[src]:not([src^='data:']), [href]:not([href^='#'])").length,
    pictures: [...document.images].map((image) => `${image.alt} ${image.naturalWidth}`).join(", "),
    shown: shown.join(" "),
    opened: opened.join(" "),
    light: all(".strip tr:nth-child(2) th")[1].textContent,
    why: all(".strip td.stale")[0].title,
    command: all(".failure pre")[0].textContent,
    scalingLines: all("#scaling polyline").length,
    stepMarks: all("#trends .step").map((mark) => mark.textContent).join(" "),
  };
  document.documentElement.textContent = `SEEN${JSON.stringify(seen).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`)}SEEN`;
});
