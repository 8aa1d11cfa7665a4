// What a learner has done, in their browser's own storage. Each item has a key to itself, so that
// two open tabs never overwrite each other. Two sites on one host are told apart by their paths.
const siteMemory = (() => {
  const prefix = `will-it-predict/1:${new URL("..", document.currentScript.src).pathname}:`;

  // A browser may refuse storage, or have none left.
  function attempt(action) {
    try {
      return action();
    } catch {
      return null;
    }
  }

  const keys = () => attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];
  return {
    get: (key) => attempt(() => JSON.parse(localStorage.getItem(prefix + key))),
    // Says whether it was kept.
    set: (key, value) => Boolean(attempt(() => (localStorage.setItem(prefix + key, JSON.stringify(value)), true))),
    count: (start = "") => keys().filter((key) => key.startsWith(prefix + start)).length,
    clear: () => keys().forEach((key) => localStorage.removeItem(key)),
  };
})();
