import { isGlob, parseCitation } from "../../freshness/citation.ts";
import { meaningsOf, numberedNames } from "../../page/reference.ts";
import { claimsOf, slugOf } from "../../page/rules.ts";
import { splitLines } from "../../text/lines.ts";
import type { Language, Stemmers } from "../terms/stemmers.ts";
import { encodeJson } from "./bytes.ts";
import type { Document } from "./document.ts";
import { FLAG, label, type PageRecord, type PassageRecord, type Stamp } from "./format.ts";
import { PageWords } from "./page-words.ts";
import { splitPassages } from "./passages.ts";
import type { SegmentWriter } from "./segment-writer.ts";
import { Vocabulary } from "./vocabulary.ts";

const NO_POSITIONS = new Uint8Array();

/** Adds documents to a segment. `stemmers` must hold a document's languages by the time it is added. */
export class Indexer {
  readonly #writer: SegmentWriter;
  readonly #stemmers: Stemmers;
  readonly #words = new PageWords();
  readonly #vocabularies = new Map<Language, Vocabulary>();

  constructor(writer: SegmentWriter, stemmers: Stemmers) {
    this.#writer = writer;
    this.#stemmers = stemmers;
  }

  add(name: string, stamp: Stamp, document: Document): void {
    const { id, title, kind, updated, status, supersededBy, sources, fingerprints, verified, flags } =
      document;
    const { passages, titleWords } =
      flags & FLAG.tooShort ? { passages: [], titleWords: 0 } : this.#collectWords(document);
    const end = this.#words.position;
    const bodyStart = passages[0]?.[3] ?? end;
    const aliases = [...new Set([slugOf(id), document.slug, ...numberedNames(id)])].filter(
      (alias) => alias !== id && alias !== "",
    );
    const record: PageRecord = {
      id,
      title,
      kind,
      updated,
      status,
      supersededBy,
      claims: claimsOf(document),
      sources,
      fingerprints,
      verified,
      aliases,
      ...(document.doubt && { doubt: document.doubt }),
      passages,
      end,
    };
    const page = this.#writer.addPage({
      name,
      stamp,
      record: encodeJson(record),
      words: end - bodyStart,
      titleWords,
      updated: Number(updated.replaceAll("-", "")) || 0,
      flags,
    });
    const { postings } = this.#writer;
    this.#words.flush(postings, page, bodyStart);
    for (const term of new Set(labelsOf(document, aliases)))
      postings.add(postings.idOf(term), page, 0, 0, NO_POSITIONS, 0, 0);
  }

  #collectWords({ id, title, tags, description, body, firstLine, languages }: Document) {
    const words = this.#words;
    const vocabulary = this.#vocabulary(languages[0] ?? "en");
    words.add(title, vocabulary);
    const titleWords = words.position;
    words.endField();
    // A slug mostly repeats the title, which should not count twice.
    for (const field of [id, ...tags, ...description]) {
      words.add(field, vocabulary, { onlyNew: true });
      words.endField();
    }
    const lines = splitLines(body);
    const passages = splitPassages(lines).map(({ anchor, from, first, last }): PassageRecord => {
      const firstWord = words.position;
      words.add(lines.slice(from, last + 1).join("\n"), vocabulary);
      // No phrase runs on into the next passage.
      words.position++;
      return [anchor, firstLine + first, firstLine + last, firstWord];
    });
    return { passages, titleWords };
  }

  #vocabulary(language: Language): Vocabulary {
    const { postings } = this.#writer;
    const vocabulary =
      this.#vocabularies.get(language) ??
      new Vocabulary(language, this.#stemmers, (term) => postings.idOf(term));
    this.#vocabularies.set(language, vocabulary);
    return vocabulary;
  }
}

function labelsOf(document: Document, aliases: string[]): string[] {
  const paths = document.sources.map((source) => parseCitation(source).path.normalize("NFC"));
  return [
    label("id", document.id),
    label("kind", document.kind),
    label("status", document.status),
    ...(document.supersededBy === null ? [] : [label("replaced", "")]),
    ...document.languages
      .filter((language) => language !== "en")
      .map((language) => label("language", language)),
    ...aliases.map((alias) => label("alias", alias)),
    ...document.tags.map((tag) => label("tag", tag)),
    ...paths.map((path) => label("source", path)),
    ...paths.filter(isGlob).map((path) => label("glob", path)),
    ...claimsOf(document)
      .flatMap((reference) => meaningsOf(reference, document.id))
      .map((name) => label("supersedes", name)),
  ];
}
