// On a small screen a figure's text is too small to read, so a tap shows it at its own size.
for (const figure of document.querySelectorAll(":is(article, .showcase) .figure:has(img)")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "enlarge", textContent: "Enlarge the figure" });
  figure.append(button);
  figure.addEventListener("click", ({ target, offsetX }) => {
    if (!target.matches("img, .enlarge") || !button.offsetParent) return;
    const across = target === button ? 0 : offsetX / target.width;
    const isLarge = figure.classList.toggle("enlarged");
    button.textContent = isLarge ? "Swipe sideways, or tap to shrink" : "Enlarge the figure";
    figure.scrollLeft = across * figure.scrollWidth - figure.clientWidth / 2;
  });
}

// A site that was built without --url learns its address from the browser.
for (const link of document.querySelectorAll("[data-own-address]")) link.textContent = link.href;

// From a file, a browser would show a notebook's text and not save it.
if (location.protocol === "file:") {
  for (const link of document.querySelectorAll("[data-notebook]")) {
    link.download = link.href.split("/").pop();
    link.href = `data:application/x-ipynb+json,${link.dataset.notebook}`;
  }
}
