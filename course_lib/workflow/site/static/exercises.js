// A lesson's live exercises. Python judges them: see course_lib/teaching/page.
(() => {
  const lesson = Number(document.querySelector("[data-lesson]").dataset.lesson);
  const exercises = [...document.querySelectorAll("[data-exercise]")];
  const answersOf = (some) => Object.fromEntries(some.map((each) => [each.dataset.exercise, each.querySelector("textarea").value]));

  function wake(exercise, place) {
    const parts = ["textarea", ".check", ".stop", ".reset", ".loading", ".note", "[role=status]"];
    const [box, check, stop, reset, loading, note, status] = parts.map((part) => exercise.querySelector(part));
    const { exercise: name, archive, variables } = exercise.dataset;
    const key = (what) => `${what}/${lesson}/${name}`;
    let checked = siteMemory.get(key("verdict"));
    let isBusy = false;
    let isKept = true;

    function say(text) {
      status.replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
    }

    function refresh() {
      reset.hidden = box.value === box.defaultValue;
      const isStale = checked && checked.code !== box.value && !isBusy;
      note.textContent = [
        status.textContent !== sitePython.obstacle && sitePython.obstacle,
        !isKept && "This browser is not saving your answers. Download the notebook to keep them.",
        isStale && "You have changed your code since this result:",
      ].filter(Boolean).join(" ");
      note.hidden = !note.textContent;
    }

    function onProgress(share) {
      loading.hidden = false;
      const [bar, words] = loading.children;
      if (share < 1) bar.value = share;
      else bar.removeAttribute("value");
      words.textContent = sitePython.progressInWords(share);
    }

    const ask = (request, onStart) =>
      sitePython.ask(request, { archives: [archive], onProgress, onStart }).finally(() => (loading.hidden = true));

    // If this fails, the next check says why.
    const preload = () => ask(null).catch(() => {});

    async function run() {
      if (isBusy) return;
      const code = box.value;
      const earlier = answersOf(exercises.slice(0, place));
      [isBusy, checked] = [true, null];
      say("Checking…");
      refresh();
      try {
        const request = { kind: "check", lesson, exercise: name, code, earlier, variables };
        const { outcome, html } = await ask(request, () => ([loading.hidden, stop.hidden] = [true, false]));
        status.innerHTML = html;
        checked = { code, text: status.innerText };
        siteMemory.set(key("verdict"), checked);
        if (outcome === "right") siteMemory.set(key("solved"), true);
      } catch (error) {
        say(error.message);
        // Their code ended Python. Start another while they mend it.
        if (!stop.hidden) preload();
      }
      if (document.activeElement === stop) check.focus();
      [isBusy, stop.hidden] = [false, true];
      refresh();
    }

    function restore() {
      box.value = siteMemory.get(key("answer")) ?? box.defaultValue;
      refresh();
    }

    if (checked) say(checked.text);
    restore();
    // Another tab may have this lesson open too.
    addEventListener("storage", (event) => event.key?.endsWith(key("answer")) && restore());
    pythonEditor(box, run);
    box.addEventListener("input", () => {
      isKept = siteMemory.set(key("answer"), box.value);
      siteMemory.set("last", lesson);
      refresh();
    });
    box.addEventListener("input", preload, { once: true });
    check.addEventListener("click", run);
    stop.addEventListener("click", () => sitePython.stop());
    reset.addEventListener("click", () => {
      if (!confirm("Replace your answer with the blank one?")) return;
      box.value = box.defaultValue;
      box.dispatchEvent(new Event("input"));
      box.focus();
    });
  }
  exercises.forEach(wake);

  // The page holds its notebook, because a page that is opened from a file may not fetch.
  function notebookWithAnswers() {
    const notebook = JSON.parse(document.getElementById("site-notebook").textContent);
    for (const exercise of exercises) {
      const box = exercise.querySelector("textarea");
      const call = `lesson.check("${exercise.dataset.exercise}")`;
      const cell = notebook.cells.findLast((each) => each.cell_type === "code" && each.source.includes(call));
      if (box.value !== box.defaultValue) cell.source = box.value.includes(call) ? box.value : `${box.value.trimEnd()}\n\n\n${call}`;
    }
    return new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  }

  for (const link of document.querySelectorAll("a[download][href$='.ipynb']")) {
    link.download = link.getAttribute("href");
    for (const use of ["click", "contextmenu", "auxclick"]) {
      link.addEventListener(use, () => (link.href = URL.createObjectURL(notebookWithAnswers())));
    }
  }
})();
