"use strict";
// Only what is on show is built, and all text goes in as text nodes.
const PAGE = 200;
// What y is to x, and what x is to y, in the order of an entry's sections.
const HEADINGS = new Map([
  ["synonym", ["Synonyms", "Synonyms"]],
  ["hypernym", ["Broader terms", "Narrower terms"]],
  ["holonym", ["Part of", "Parts"]],
  ["antonym", ["Opposites", "Opposites"]],
  ["cohyponym", ["Of the same kind", "Of the same kind"]],
]);
const [search, count, list, entry, stored] = ["search", "status", "list", "entry", "data"].map(
  (id) => document.getElementById(id),
);
const data = JSON.parse(stored.textContent);

const fold = (text) =>
  text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/ß/g, "ss").replace(/[-_\s]+/g, " ");
const concepts = data.broader.map(() => ({ terms: [], narrower: [], links: [] }));
data.broader.forEach((parents, number) => {
  concepts[number].broader = parents.map((parent) => concepts[parent]);
  for (const parent of parents) concepts[parent].narrower.push(concepts[number]);
});
const terms = data.terms.map(([text, number, variants]) => {
  const forms = [text, ...variants];
  const term = { text, forms, folded: forms.map(fold), concept: concepts[number] };
  term.concept.terms.push(term);
  return term;
});
const termByText = new Map(terms.map((term) => [term.text, term]));
for (const [first, second, label, score, checked, reason, sentences] of data.links) {
  const link = { x: terms[first], y: terms[second], label, score, checked, reason, sentences };
  for (const concept of new Set([link.x.concept, link.y.concept])) concept.links.push(link);
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const anchor = (term) =>
  element("a", { href: `#${encodeURIComponent(term.text)}`, lang: data.lang }, term.text);
const aside = (text) => element("small", {}, ` ${text}`);
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function paged(items, render, start = 0, into = element("ul", {})) {
  into.append(...items.slice(start, start + PAGE).map(render));
  const left = items.length - start - PAGE;
  if (left > 0) {
    const onclick = () => {
      more.remove();
      paged(items, render, start + PAGE, into);
    };
    const more = element("li", {}, element("button", { onclick }, `Show more (${left} left)`));
    into.append(more);
  }
  return into;
}

function branch(concept) {
  const [preferred, ...others] = concept.terms;
  const name = [anchor(preferred), aside(others.map((term) => term.text).join(", "))];
  if (!concept.narrower.length) return element("li", { className: "leaf" }, ...name);
  const summary = element("summary", {}, ...name, aside(`(${concept.narrower.length})`));
  const details = element("details", {}, summary);
  const fill = () => details.append(paged(concept.narrower, branch));
  details.addEventListener("toggle", fill, { once: true });
  return element("li", {}, details);
}

function showList() {
  const query = fold(search.value).trim();
  list.scrollTop = 0;
  if (!query) {
    const tops = concepts.filter((concept) => !concept.broader.length);
    tops.sort((a, b) => b.narrower.length - a.narrower.length);
    count.textContent = `${counted(terms.length, "term")}, ${counted(data.links.length, "link")}`;
    return list.replaceChildren(paged(tops, branch));
  }
  const rank = ({ folded }) =>
    folded.includes(query) ? 0 : folded.some((form) => form.startsWith(query)) ? 1 : 2;
  const found = terms.filter((term) => term.folded.some((form) => form.includes(query)));
  found.sort((a, b) => rank(a) - rank(b) || a.text.length - b.text.length);
  count.textContent = `${counted(found.length, "term")} found`;
  list.replaceChildren(paged(found, (term) => element("li", {}, anchor(term))));
}

function marked(sentence, forms) {
  const choices = forms
    .sort((a, b) => b.length - a.length)
    .map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${choices.join("|")})(?![\\p{L}\\p{N}])`, "iu");
  return sentence.split(pattern).map((text, at) => (at % 2 ? element("mark", {}, text) : text));
}

function linkItem({ link, own, other }, term) {
  const facts = [link.checked ? "✓ checked" : link.score.toFixed(2), link.reason];
  if (own !== term) facts.unshift(`via ${own.text}`);
  const quotes = link.sentences.map(([text, source]) => {
    const runs = marked(text, [...link.x.forms, ...link.y.forms]);
    return element("blockquote", { lang: data.lang }, ...runs, aside(source));
  });
  return element("li", {}, anchor(other), aside(facts.filter(Boolean).join(" · ")), ...quotes);
}

function sectionsOf(term) {
  const sections = new Map([...HEADINGS.values()].flat().map((heading) => [heading, []]));
  for (const link of term.concept.links) {
    const isX = link.y !== term && link.x.concept === term.concept;
    const headings = HEADINGS.get(link.label) ?? [`${link.label} →`, `← ${link.label}`];
    const heading = headings[isX ? 0 : 1];
    if (!sections.has(heading)) sections.set(heading, []);
    sections.get(heading).push({ link, own: isX ? link.x : link.y, other: isX ? link.y : link.x });
  }
  return [...sections].filter(([, items]) => items.length);
}

function showEntry() {
  const term = termByText.get(new URLSearchParams(`term=${location.hash.slice(1)}`).get("term"));
  entry.scrollTop = 0;
  if (!term) {
    const hint = "Choose a term, or search for one, to see its links and the sentences behind them.";
    return entry.replaceChildren(element("p", { className: "quiet" }, hint));
  }
  const path = element("p", { className: "quiet" });
  for (let above = term.concept.broader[0]; above; above = above.broader[0]) {
    path.prepend(anchor(above.terms[0]), " › ");
  }
  entry.replaceChildren(path, element("h2", { lang: data.lang }, term.text));
  if (term.forms.length > 1) {
    const forms = `Also written: ${term.forms.slice(1).join(", ")}`;
    entry.append(element("p", { className: "quiet" }, forms));
  }
  for (const [heading, items] of sectionsOf(term)) {
    entry.append(element("h3", {}, heading), paged(items, (item) => linkItem(item, term)));
  }
}

search.addEventListener("input", showList);
search.addEventListener("keydown", ({ key }) => key === "Enter" && list.querySelector("a")?.click());
addEventListener("hashchange", showEntry);
showList();
showEntry();
