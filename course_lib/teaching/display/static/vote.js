// A vote's whole state is its data-answer, which is "" if it was skipped. Set that to restore one.
window.wipVotes ??= (() => {
  function comparison({ answer, right, low, high }) {
    if (answer === "") return "You skipped this vote.";
    if (right) return answer === right ? "You predicted it." : "The result differs from your prediction.";
    const verdict = +answer < +low ? "too low" : +answer > +high ? "too high" : "close";
    return `Your prediction, ${answer}, is ${verdict}.`;
  }

  function showResult(form) {
    for (const input of form.querySelectorAll("input")) {
      if (input.type === "radio") input.checked = input.value === form.dataset.answer;
      else input.value = form.dataset.answer;
    }
    form.querySelector("fieldset").disabled = true;
    const line = Object.assign(document.createElement("p"), { textContent: comparison(form.dataset) });
    form.querySelector("[role=status]").append(line, form.querySelector("template").content.cloneNode(true));
  }

  // In JupyterLab, a cell that has not run yet is known by its code.
  const isOpenVote = (block) =>
    !block.querySelector(".wip-vote[data-answer]") &&
    (block.querySelector(".wip-vote") || block.querySelector(".cm-line")?.textContent.startsWith("lesson.vote("));

  // What follows an open vote is hidden, as far as the next heading.
  function veil(blocks) {
    let hiding = false;
    for (const block of blocks) {
      if (block.matches("h1, h2, h3, nav") || block.querySelector(".jp-MarkdownOutput > :is(h1, h2, h3)")) hiding = false;
      block.toggleAttribute("data-veiled", hiding);
      hiding ||= Boolean(isOpenVote(block));
    }
  }

  function refresh() {
    document.querySelectorAll(".wip-vote[data-answer]:has([role=status]:empty)").forEach(showResult);
    document.querySelectorAll(".jp-Notebook").forEach((notebook) => veil(notebook.querySelectorAll(".jp-Cell")));
    document.querySelectorAll("article:has(.wip-vote)").forEach((article) => veil(article.children));
  }

  function commit(form, answer) {
    form.dataset.answer = answer;
    form.querySelector("[role=status]").focus({ preventScroll: true });
    refresh();
    form.dispatchEvent(new CustomEvent("wip-vote", { bubbles: true, detail: { name: form.dataset.vote, answer } }));
  }

  document.addEventListener("submit", (event) => {
    if (!event.target.matches(".wip-vote")) return;
    event.preventDefault();
    commit(event.target, new FormData(event.target).get("answer"));
  });
  document.addEventListener("click", ({ target }) => target.matches(".wip-vote .wip-skip") && commit(target.form, ""));

  let waiting = 0;
  const changes = new MutationObserver(() => {
    waiting ||= requestAnimationFrame(() => ((waiting = 0), refresh()));
  });
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-answer"] });
  refresh();
  return changes;
})();
