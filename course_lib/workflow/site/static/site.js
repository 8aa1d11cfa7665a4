// Whatever scrolls sideways must be reachable by keyboard, and nothing else needs a tab stop.
const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
document.querySelectorAll("pre, .scrolls, .math.block").forEach((box) => sizes.observe(box));

// Hidden frames load once their explorer is in view, so that a slider moves without flicker.
const arrivals = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) target.querySelectorAll("img").forEach((frame) => (frame.loading = "eager"));
  }
});
document.querySelectorAll(".wip-explorer").forEach((explorer) => arrivals.observe(explorer));

// In a long sidebar, keep the current page in sight.
const current = document.querySelector(".contents [aria-current]");
if (current) current.closest("nav").scrollTop = current.offsetTop - innerHeight / 2;

// Votes and figures change the page's height after the browser has scrolled to a link's target.
addEventListener("load", () => {
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  requestAnimationFrame(() => document.querySelector(":target")?.scrollIntoView());
});
