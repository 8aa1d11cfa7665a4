// Every number here is a row of a matrix from dragging.py, times the points' heights.
document.querySelectorAll(".wip-drag:has(.panels:empty)").forEach((figure) => {
  const { x, y: original, grid, row: opening, readouts, across, up, colors, panels } = JSON.parse(figure.dataset.figure);
  const [width, height] = panels.length > 1 ? [300, 270] : [440, 300];
  const longestTick = Math.max(...up.ticks.map(([, text]) => text.length));
  const [left, right, top, bottom] = [32 + 10 * longestTick, width - 6, 8, height - 42];
  const toAcross = (value) => left + ((right - left) * (value - across.low)) / (across.high - across.low);
  const toUp = (value) => bottom - ((bottom - top) * (value - up.low)) / (up.high - up.low);
  const times = (matrix, values) => matrix.map((weights) => weights.reduce((sum, w, j) => sum + w * values[j], 0));
  const digits = Math.max(0, 2 - Math.floor(Math.log10(up.high - up.low)));
  const rounded = (value) => (+value.toFixed(digits)).toFixed(digits).replace("-", "−");
  const leftToRight = [...x.keys()].sort((a, b) => x[a] - x[b]);
  const showsLeftOut = readouts.includes("left_out");
  let y = [...original];
  let row = opening;

  function set(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }
  function add(parent, tag, attributes = {}, text = "") {
    const inPicture = tag === "svg" || parent instanceof SVGElement;
    const element = inPicture ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    element.textContent = text;
    return parent.appendChild(set(element, attributes));
  }

  function drawAxes(svg) {
    const axes = add(svg, "g", { "aria-hidden": true, "text-anchor": "middle", fill: "#222" });
    add(axes, "path", { d: `M${left} ${top}V${bottom}H${right}`, fill: "none", stroke: "#666" });
    for (const [at, text] of across.ticks) add(axes, "text", { x: toAcross(at), y: bottom + 17 }, text);
    for (const [at, text] of up.ticks) add(axes, "text", { x: left - 5, y: toUp(at) + 5, "text-anchor": "end" }, text);
    add(axes, "text", { x: (left + right) / 2, y: height - 6 }, across.label);
    add(axes, "text", { transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)` }, up.label);
  }

  function move(to) {
    y[row] = Math.min(up.high, Math.max(up.low, to));
    redraw();
  }

  function followPointer(svg, grips, ring) {
    const place = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    let grabbedAt = 0;
    grips.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    grips.onpointerdown = (event) => {
      const at = place(event);
      const distances = x.map((_, i) => Math.hypot(toAcross(x[i]) - at.x, toUp(y[i]) - at.y));
      row = distances.indexOf(Math.min(...distances));
      grabbedAt = at.y - toUp(y[row]);
      grips.setPointerCapture(event.pointerId);
      event.preventDefault();
      ring.focus({ preventScroll: true });
      redraw();
    };
    grips.onpointermove = (event) => {
      const share = (bottom - place(event).y + grabbedAt) / (bottom - top);
      if (grips.hasPointerCapture(event.pointerId)) move(up.low + share * (up.high - up.low));
    };
  }

  function followKeys(event) {
    const steps = { ArrowUp: 1, ArrowDown: -1, PageUp: 5, PageDown: -5 }[event.key];
    const sideways = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!steps && !sideways) return;
    event.preventDefault();
    if (sideways) row = leftToRight[leftToRight.indexOf(row) + sideways] ?? row;
    move(y[row] + ((steps ?? 0) * (up.high - up.low)) / 32);
  }

  function makePanel({ title, curve, fitted, leftOut }) {
    const panel = add(figure.querySelector(".panels"), "div", { class: "panel" });
    add(panel, "strong", {}, title);
    const svg = add(panel, "svg", { viewBox: `0 0 ${width} ${height}` });
    drawAxes(svg);
    // An inner picture cuts off a curve that leaves the axes.
    const [w, h] = [right - left, bottom - top];
    const frame = add(svg, "svg", { x: left, y: top, width: w, height: h, viewBox: `${left} ${top} ${w} ${h}`, fill: "none" });
    const trace = (values) => times(curve, values).map((value, i) => `${toAcross(grid[i])},${toUp(value)}`).join(" ");
    add(frame, "polyline", { points: trace(original), stroke: "#999", "stroke-width": 1.2 });
    const without = add(frame, "polyline", { stroke: colors.leftOut, "stroke-width": 1.6, "stroke-dasharray": "5 4" });
    const fit = add(frame, "polyline", { stroke: colors.fit, "stroke-width": 2.5 });
    const gap = add(frame, "path", { stroke: showsLeftOut ? colors.leftOut : "#222", "stroke-width": 1.2 });
    const grips = add(svg, "g", { class: "grip" });
    // The unseen outline makes a dot big enough for a finger.
    const dots = x.map((at) => add(grips, "circle", { cx: toAcross(at), r: 4, fill: colors.rows, stroke: "transparent", "stroke-width": 24 }));
    const ring = add(grips, "circle", { r: 9, fill: "none", stroke: "#222", "stroke-width": 1.5, tabindex: 0, role: "slider" });
    set(ring, { "aria-orientation": "vertical", "aria-valuemin": up.low, "aria-valuemax": up.high });
    ring.onkeydown = followKeys;
    followPointer(svg, grips, ring);
    const numbers = add(panel, "div");

    return () => {
      const [predicted, predictedWithout] = [times(fitted, y), times(leftOut, y)[row]];
      set(fit, { points: trace(y) });
      // A point that lies on the fit of the other points does not move that fit.
      if (showsLeftOut) set(without, { points: trace(y.with(row, predictedWithout)) });
      set(gap, { d: `M${toAcross(x[row])} ${toUp(y[row])}V${toUp(showsLeftOut ? predictedWithout : predicted[row])}` });
      dots.forEach((dot, i) => set(dot, { cy: toUp(y[i]) }));
      const lines = {
        rss: ["RSS of all the points", rounded(y.reduce((sum, value, i) => sum + (value - predicted[i]) ** 2, 0))],
        residual: ["Its residual", rounded(y[row] - predicted[row])],
        pull: ["Its pull (leverage)", fitted[row][row].toFixed(2)],
        left_out: ["Its left-out error", rounded(y[row] - predictedWithout)],
      };
      numbers.replaceChildren();
      for (const name of readouts) {
        const line = add(numbers, "div", { class: "readout" }, lines[name][0]);
        add(line, "strong", { "data-readout": name }, lines[name][1]);
      }
      set(ring, {
        cx: toAcross(x[row]),
        cy: toUp(y[row]),
        "aria-label": `${title}: point ${leftToRight.indexOf(row) + 1} of ${x.length}`,
        "aria-valuenow": y[row],
        "aria-valuetext": [rounded(y[row]), ...readouts.map((name) => lines[name].join(" "))].join(". "),
      });
    };
  }

  const drawings = panels.map(makePanel);
  const redraw = () => drawings.forEach((draw) => draw());
  figure.querySelector(".key").textContent =
    "Thick green: the fit now. Thin grey: the fit at the start." +
    (showsLeftOut ? " Dashed orange: the fit without the ringed point." : "");
  figure.querySelector("button").onclick = () => {
    [y, row] = [[...original], opening];
    redraw();
  };
  redraw();
});
