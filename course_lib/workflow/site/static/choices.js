// Remembers a lesson's votes and quiz. A quiz is kept by its words, which outlast a new order.
(() => {
  const lesson = Number(document.querySelector("[data-lesson]").dataset.lesson);

  function keep(key, value) {
    siteMemory.set(key, value);
    siteMemory.set("last", lesson);
  }

  for (const form of document.querySelectorAll(".wip-vote")) {
    const answer = siteMemory.get(`vote/${form.dataset.vote}`);
    if (answer !== null) form.dataset.answer = answer;
  }
  document.addEventListener("wip-vote", ({ detail }) => keep(`vote/${detail.name}`, detail.answer));

  for (const question of document.querySelectorAll(".wip-quiz fieldset")) {
    const key = `quiz/${lesson}/${question.querySelector("legend").textContent.replace(/^\d+\. /, "")}`;
    const chosen = siteMemory.get(key);
    for (const option of question.querySelectorAll("input")) option.checked = option.labels[0].textContent === chosen;
    question.addEventListener("change", ({ target }) => keep(key, target.labels[0].textContent));
  }
})();
