// The page's one way to Python: `await sitePython.ask({ kind, ... })`. Nothing loads until then.
const sitePython = (() => {
  const PATIENCE_SECONDS = { least: 10, most: 25 };
  const address = new URL("worker.js", document.currentScript.src);
  const plan = JSON.parse(document.getElementById("site-python").textContent);
  const watchers = new Set();
  let worker, pending, downloadedAt, patience;
  let queue = Promise.resolve();

  // Why nothing can be asked, or "".
  const obstacle = !plan.size
    ? "This copy of the site was built without Python."
    : location.protocol === "file:"
      ? "A browser runs no Python for a page that is opened from a file. To switch it on, " +
        "run “python -m http.server --bind 127.0.0.1” in the site's folder, and open the address that it prints."
      : "";

  // Ends the worker, and with it the request that is running. The next one starts another.
  function stop(why = "Stopped.") {
    worker?.terminate();
    worker = null;
    pending?.reject(new Error(why));
  }

  const couldNotLoad = (cause) => stop(`Python could not be loaded (${cause}). Check your connection, and try again.`);

  function hear({ data }) {
    if ("loaded" in data) {
      downloadedAt = performance.now();
      watchers.forEach((watch) => watch(data.loaded));
    } else if ("done" in data) pending.resolve(data.done);
    else if ("unloaded" in data) couldNotLoad(data.unloaded);
    else stop(`Python itself stopped, as it does when memory runs out: ${data.crashed.trim().split("\n").pop()}`);
  }

  function send(message) {
    worker.postMessage(message);
    return new Promise((resolve, reject) => (pending = { resolve, reject }));
  }

  async function run(request, archives, onStart) {
    if (!worker) {
      worker = new Worker(address, { type: "module" });
      worker.onmessage = hear;
      worker.onerror = (event) => (event.preventDefault(), couldNotLoad(event.message ?? "worker.js"));
      watchers.forEach((watch) => watch(0));
      await send({ plan });
      // A device that is slow to start Python is slow to judge, and must not blame the learner.
      const starting = Math.round((performance.now() - downloadedAt) / 1000);
      patience = Math.min(Math.max(starting, PATIENCE_SECONDS.least), PATIENCE_SECONDS.most);
    }
    await send({ archives });
    if (!request) return;
    onStart?.();
    const endless =
      `Stopped after ${patience} seconds. Your code may have an endless loop: ` +
      "look for a while whose condition never becomes false.";
    const timer = setTimeout(stop, patience * 1000, endless);
    return send({ request }).finally(() => clearTimeout(timer));
  }

  // Without a request, this only gets Python ready. `archives` are zips that the request needs.
  // `onProgress` gets the share downloaded. A failure is an Error in words for the learner.
  async function ask(request, { archives = [], onProgress = () => {}, onStart } = {}) {
    if (obstacle) throw new Error(obstacle);
    watchers.add(onProgress);
    const reply = queue.then(() => run(request, archives, onStart));
    queue = reply.catch(() => {});
    return reply.finally(() => watchers.delete(onProgress));
  }

  const progressInWords = (share) =>
    share < 1 ? `Loading Python: ${Math.floor(share * 100)}% of ${Math.round(plan.size / 1e6)} MB` : "Starting Python";

  return { ask, stop, obstacle, progressInWords };
})();
