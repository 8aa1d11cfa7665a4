// The front page: how far each lesson has got, what is next, and a way to forget it all.
function showProgress() {
  const lessons = [...document.querySelectorAll("a[data-lesson]")].map((card) => {
    const number = Number(card.dataset.lesson);
    // From a file no exercise can be checked, and then the quiz finishes a lesson.
    const names = location.protocol === "file:" ? [] : card.dataset.exercises.split(" ").filter(Boolean);
    const left = names.filter((name) => !siteMemory.get(`solved/${number}/${name}`));
    const quizzed = siteMemory.count(`quiz/${number}/`);
    return { card, number, names, left, quizzed, isDone: names.length ? !left.length : quizzed > 0 };
  });

  for (const { card, names, left, quizzed, isDone } of lessons) {
    const solved = names.length - left.length;
    card.querySelector(".done").textContent = [
      solved && `${solved} of ${names.length} exercises right`,
      quizzed && `${quizzed} quiz ${quizzed === 1 ? "question" : "questions"} answered`,
    ].filter(Boolean).join(" · ");
    card.toggleAttribute("data-done", isDone);
  }

  const resume = document.querySelector(".resume");
  resume.hidden = !siteMemory.count();
  // Onward from where they last worked, and then whatever they passed over.
  const open = lessons.filter(({ isDone }) => !isDone);
  const next = open.find(({ number }) => number >= siteMemory.get("last")) ?? open[0];
  const link = resume.querySelector("a");
  link.hidden = !next;
  resume.querySelector(".so-far").textContent = `You have finished ${lessons.length - open.length} of ${lessons.length} lessons.`;
  if (!next) return;
  const isBegun = next.left.length < next.names.length;
  const title = `lesson ${String(next.number).padStart(2, "0")}, ${next.card.querySelector("strong").textContent}`;
  link.textContent = `Next: ${title}${isBegun ? `, the exercise ${next.left[0]}` : ""}`;
  link.href = next.card.getAttribute("href") + (isBegun ? `#answer-${next.left[0]}` : "");
}

// Also on coming back, when the browser may show the page as it was left.
addEventListener("pageshow", showProgress);
addEventListener("storage", showProgress);
document.querySelector(".resume button").addEventListener("click", () => {
  if (!confirm("Delete your answers, votes, quizzes and progress from this browser?")) return;
  siteMemory.clear();
  showProgress();
  document.querySelector(".hero .button").focus();
});
