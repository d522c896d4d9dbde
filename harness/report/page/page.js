// Each slider sets where its expected picture gives way to the actual one.
for (const slider of document.querySelectorAll("input")) {
  const wipe = /** @type {HTMLElement} */ (slider.parentElement);
  /** @returns {void} */
  const follow = () => wipe.style.setProperty("--split", `${slider.value}%`);
  slider.addEventListener("input", follow);
  follow();
}
