// The page comes with one practice question. Python draws the others.
for (const section of document.querySelectorAll(".practice")) {
  const lesson = Number(document.querySelector("[data-lesson]").dataset.lesson);
  const [button, note] = [".another", ".drawing-note"].map((part) => section.querySelector(part));
  const onProgress = (share) => (note.textContent = sitePython.progressInWords(share));
  let turn = 1;
  let isBusy = false;

  button.addEventListener("click", async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      const { form } = await sitePython.ask({ kind: "practice", lesson, turn: turn++ }, { onProgress });
      section.querySelector(".wip-practice").outerHTML = form;
      note.textContent = "";
      Object.assign(section.querySelector(".wip-practice > p"), { tabIndex: -1 }).focus();
    } catch (error) {
      note.textContent = error.message;
    }
    isBusy = false;
  });
}
