// Finds the sections that hold every word typed. INDEX comes from search.py, which stems the words.
const MOST_RESULTS = 40;
const MOST_WORDS = 12;
const query = document.getElementById("query");
const stemOf = new Map(INDEX.stems);
const ignored = new Set(INDEX.ignored);
const spellings = INDEX.spellings.map(([pattern, replacement]) => [new RegExp(pattern, "g"), replacement]);

function wordsIn(text) {
  const plain = spellings.reduce((so, rule) => so.replace(...rule), text.normalize("NFKD").toLowerCase());
  return plain.split(" ").filter((word) => word && !ignored.has(word));
}

// Stems with a space on each side, so that a phrase is found with includes().
const spaced = (stems) => ` ${stems.join(" ")} `;
const stemmed = (text) => spaced(wordsIn(text).map((word) => stemOf.get(word) ?? word));
const times = (text, part) => text.split(part).length - 1;
const sections = INDEX.sections.map((section) => ({
  ...section,
  stems: { heading: stemmed(section.heading), text: stemmed(section.text), terms: section.terms.map(stemmed), page: stemmed(section.page) },
}));

// A word that the course never uses may be unfinished, have another ending, or be mistyped.
function stemsFor(word) {
  if (stemOf.has(word)) return [stemOf.get(word)];
  const starts = [1, 2, 3, 4].map((cut) => word.slice(0, -cut)).filter((start) => start.length > 4);
  const slips = [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    return [`${before}.?${after}`, `${before}.${letter}${after}`, before + after.slice(0, 1) + letter + after.slice(1)];
  });
  const matching = (pattern) => INDEX.stems.filter(([each]) => pattern.test(each)).map(([, stem]) => stem);
  const guesses = [
    matching(new RegExp(`^${word.replace(/e?s$/, "e?")}$`)),
    matching(new RegExp(`^${word}`)),
    word.length > 4 ? matching(new RegExp(`^(${slips.join("|")})$`)) : [],
    ...starts.map((start) => matching(new RegExp(`^${start}.{0,5}$`))),
  ];
  return [...new Set(guesses.find((guess) => guess.length) ?? [word])].slice(0, 5);
}

// Each way to read the query: as typed, and with the course's words for the workplace's.
function readings(typed) {
  let all = [[]];
  for (const word of wordsIn(typed.slice(0, 200)).slice(0, MOST_WORDS)) {
    all = stemsFor(word).flatMap((stem) => all.map((start) => [...start, stem])).slice(0, 10);
  }
  let phrases = all.filter((stems) => stems.length).map(spaced);
  for (const [other, ours] of INDEX.otherNames) {
    phrases = [...new Set([...phrases, ...phrases.map((each) => each.replace(` ${other} `, ` ${ours} `))])].slice(0, 30);
  }
  return phrases;
}

function score({ stems: { heading, text, terms, page }, weight }, phrase) {
  const words = phrase.trim().split(" ").map((word) => ` ${word} `);
  if (!words.every((word) => heading.includes(word) || text.includes(word))) return 0;
  // From 0 to 1, rising ever more slowly with the count, and less in a long section.
  const use = (part) => times(text, part) / (times(text, part) + 1 + text.length / 1500);
  const byWord = words.reduce((sum, word) => sum + use(word) + heading.includes(word), 0) / words.length;
  const names = [heading, ...terms];
  const named = names.includes(phrase) ? 5 : 2.5 * names.some((name) => name.includes(phrase));
  return weight * (byWord + 2 * use(phrase) + named + heading.includes(phrase) + page.includes(phrase));
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The stretch that holds the most of the words, with each of them marked.
function excerpt(text, phrase) {
  const pieces = text.split(/(?<=[ -])/);
  const stems = pieces.map((piece) => stemmed(piece).trim().split(" ").find((stem) => stem && phrase.includes(` ${stem} `)));
  const richness = stems.map((stem, at) => (stem ? new Set(stems.slice(at, at + 6).filter(Boolean)).size : 0));
  const from = Math.max(0, richness.indexOf(Math.max(...richness)) - 12), to = from + 40;
  const shown = pieces.slice(from, to).map((piece, at) => (stems[from + at] ? element("mark", piece) : piece));
  return element("p", from ? "… " : "", ...shown, to < pieces.length ? "…" : "");
}

function result({ section, phrase }) {
  const link = element("a", section.heading);
  link.href = section.address;
  const page = section.page === section.heading ? "" : element("small", section.page);
  return element("li", link, page, excerpt(section.text, phrase));
}

function search() {
  const phrases = readings(query.value);
  const byPoints = (a, b) => b.points - a.points;
  const found = sections
    .map((section) => phrases.map((phrase) => ({ section, phrase, points: score(section, phrase) })).sort(byPoints)[0])
    .filter((best) => best?.points)
    .sort(byPoints);
  const shown = found.slice(0, MOST_RESULTS).map(result);
  document.getElementById("results").replaceChildren(...shown);
  const some = shown.length < found.length ? `The best ${shown.length} of ` : "";
  const count = `${some}${found.length} ${found.length === 1 ? "section" : "sections"}`;
  document.getElementById("count").textContent = query.value.trim() ? `${count} for “${query.value}”.` : "";
}

query.value = new URLSearchParams(location.search).get("q") ?? "";
query.addEventListener("input", () => {
  search();
  // So that Back returns to these results.
  history.replaceState(null, "", `?${new URLSearchParams({ q: query.value })}`);
});
search();
