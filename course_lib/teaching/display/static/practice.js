// Python has worked out every reply (practice/answers.py). This finds the one for an answer.
window.wipPractice ??= (() => {
  function replyTo(typed, { pattern, bands, unknown, unread }) {
    const parts = typed.trim().replace("−", "-").match(pattern);
    if (!parts) return unread;
    const value = parts[1].replace(",", ".") / (parts[2] ?? 1) / (parts[3] ? 100 : 1);
    return bands.find(([low, high]) => low <= value && value <= high)?.[2] ?? unknown;
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches(".wip-practice")) return;
    event.preventDefault();
    const replies = JSON.parse(form.dataset.replies);
    const [heading, message] = replyTo(new FormData(form).get("answer") ?? "", replies);
    const status = form.querySelector("[role=status]");
    status.replaceChildren(Object.assign(document.createElement("strong"), { textContent: `${heading}. ` }), message);
    if (status.classList.toggle("wip-right", heading === replies.right[0])) form.querySelector("details").open = true;
  });

  // A reply belongs to the answer that was checked, not to the next one.
  document.addEventListener("input", ({ target }) => target.closest(".wip-practice")?.querySelector("[role=status]").replaceChildren());
  return true;
})();
