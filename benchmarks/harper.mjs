// Reads {texts, without} as JSON, and writes each text's lints with their first suggestions.
import { readFileSync } from "node:fs";
import { LocalLinter, SuggestionKind } from "harper.js";
import { binary } from "harper.js/binary";

const { texts, without } = JSON.parse(readFileSync(0, "utf8"));
const linter = new LocalLinter({ binary });
// Harper keeps one of two overlapping lints, and a kind that is left out must not hide another.
const options = { language: "plaintext", dedup: without.length === 0 };

function correction(text, lint) {
  const { start, end } = lint.span();
  const [first] = lint.suggestions();
  const kept = !first || first.kind() === SuggestionKind.InsertAfter;
  const replacement = (kept ? text.slice(start, end) : "") + (first?.get_replacement_text() ?? "");
  const codePoints = (offset) => [...text.slice(0, offset)].length;
  return { start: codePoints(start), end: codePoints(end), replacement, kind: lint.lint_kind() };
}

const results = [];
for (const text of texts) {
  const found = (await linter.lint(text, options)).map((lint) => correction(text, lint));
  results.push(found.filter(({ kind }) => !without.includes(kind)));
}
console.log(JSON.stringify(results));
