// The presenting view. The screen's number is in the address, so a reload keeps the place.
(() => {
  const slides = [...document.querySelectorAll(".slide")];
  let at = 0;

  function show(number) {
    at = Math.max(0, Math.min(slides.length - 1, number));
    slides.forEach((slide, each) => (slide.hidden = each !== at));
    for (const slide of slides.slice(at, at + 2)) slide.querySelectorAll("img").forEach((image) => (image.loading = "eager"));
    document.querySelector(".remote [role=status]").textContent = `${at + 1} of ${slides.length}`;
    history.replaceState(null, "", `#${at + 1}`);
    if (!document.activeElement.closest(".remote")) slides[at].focus();
  }

  // The next screen would give a vote's result away, so going on settles the vote first.
  function step(by) {
    const vote = by > 0 && slides[at].querySelector(".wip-vote:not([data-answer])");
    if (!vote) show(at + by);
    else if (vote.checkValidity()) vote.requestSubmit();
    else vote.querySelector(".wip-skip").click();
  }

  function nudge(key) {
    const slider = slides[at].querySelector("input[type=range]");
    slider?.stepUp(key === "ArrowUp" ? 1 : -1);
    slider?.dispatchEvent(new Event("input", { bubbles: true }));
    const point = slides[at].querySelector("[role=slider]");
    point?.dispatchEvent(new KeyboardEvent("keydown", { key }));
    return slider || point;
  }

  const blank = () => document.body.classList.toggle("blank");
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  const [forward, back] = [() => step(1), () => step(-1)];
  // A clicker sends these, and they work wherever the focus is. Its "start" button sends F5.
  const ANYWHERE = { PageDown: forward, PageUp: back, F5: fill };
  const OUTSIDE_CONTROLS = {
    ArrowRight: forward, " ": forward, ArrowLeft: back, Home: () => show(0), End: () => show(slides.length),
    f: fill, F: fill, b: blank, B: blank, ".": blank,
  };

  function onKey(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const { key, target } = event;
    const isForControl = target.closest(key === " " ? "input, button" : "input, [role=slider]");
    let action = ANYWHERE[key] ?? (!isForControl && OUTSIDE_CONTROLS[key]);
    if (document.body.matches(".blank")) action = blank;
    if (action) action();
    else if (isForControl || !["ArrowUp", "ArrowDown"].includes(key) || !nudge(key)) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("keydown", onKey, { capture: true });

  // After the mouse has used a control, the arrows must turn the page again.
  addEventListener("click", ({ target, detail }) => {
    if (detail && target.closest(".figure, .wip-vote label:has([type=radio])")) setTimeout(() => slides[at].focus());
  });
  for (const button of document.querySelectorAll("[data-step]")) button.onclick = () => step(Number(button.dataset.step));
  const followAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
  addEventListener("hashchange", followAddress);
  followAddress();
})();
