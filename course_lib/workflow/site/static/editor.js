// Makes a plain textarea fit for Python. `onRun` is called on Shift+Enter or Ctrl+Enter.
function pythonEditor(box, onRun) {
  const STEP = "    ";
  // Someone who is only tabbing through the page must not be caught here.
  let isEditing = false;

  // Unlike setRangeText, this keeps the browser's undo.
  function replace(from, to, text) {
    box.setSelectionRange(from, to);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  function shiftLines(from, to, outward) {
    const lines = box.value.slice(from, to);
    const shifted = outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, STEP);
    if (shifted !== lines) replace(from, to, shifted);
    box.setSelectionRange(from, from + shifted.length);
  }

  // Says whether the key was used.
  function edit({ key, shiftKey, ctrlKey, metaKey }) {
    const { value, selectionStart: start, selectionEnd: end } = box;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    const before = value.slice(lineStart, start);
    const inMargin = start === end && /^ *$/.test(before);
    const stepBack = start - (((before.length - 1) % STEP.length) + 1);
    if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) onRun();
    else if (key === "Enter") replace(start, end, `\n${before.match(/^ */)[0]}${/^[^#]*:\s*$/.test(before) ? STEP : ""}`);
    else if (key === "Backspace" && inMargin && before) replace(stepBack, start, "");
    else if (key !== "Tab" || !isEditing) return false;
    else if (value.slice(start, end).includes("\n")) shiftLines(lineStart, end, shiftKey);
    else if (inMargin && !shiftKey) replace(start, end, STEP);
    else if (inMargin && before) replace(stepBack, start, "");
    else return false;
    return true;
  }

  const fit = () => (box.rows = box.value.split("\n").length + 1);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (edit(event)) event.preventDefault();
    if (!["Tab", "Shift"].includes(event.key)) isEditing = event.key !== "Escape";
  });
  box.addEventListener("pointerup", () => (isEditing = true));
  box.addEventListener("blur", () => (isEditing = false));
  box.addEventListener("input", fit);
  fit();
}
