import { ALIASES, type Field, keyForm } from "./aliases.ts";
import { type BodyLabels, readBodyLabels } from "./body-labels.ts";
import { bodyStartOf, type Entry, type Frontmatter, findFrontmatter } from "./frontmatter.ts";
import { rawValue, readLine, readValues } from "./frontmatter-values.ts";

const NESTED_TYPE = /(?:^|[\s{,])type:[ \t]*["']?([\w-]+)/;

/** A page's fields as they are written, under whichever key it has them. */
export class Fields {
  readonly body: string;
  readonly #text: string;
  readonly #frontmatter: Frontmatter | undefined;
  readonly #entries: Map<string, Entry>;
  readonly #ownKeysOnly: boolean;
  #labels: BodyLabels | undefined;

  constructor(text: string, { ownKeysOnly = false } = {}) {
    const frontmatter = findFrontmatter(text);
    this.body = text.slice(bodyStartOf(text, frontmatter));
    this.#text = text;
    this.#frontmatter = frontmatter;
    this.#entries = new Map(frontmatter?.entries.map((entry) => [keyForm(entry.key), entry]));
    this.#ownKeysOnly = ownKeysOnly;
  }

  /** Whether its text may speak for it. A page of lore's or pagelore's has a kind, and its text is only text. */
  get isForeign(): boolean {
    return !this.#ownKeysOnly && !this.#entries.has("kind");
  }

  get inBody(): BodyLabels {
    this.#labels ??= readBodyLabels(this.body);
    return this.#labels;
  }

  /** The first value that the frontmatter has. */
  line(field: Field): string {
    for (const key of this.#keysOf(field)) {
      const entry = this.#entries.get(keyForm(key));
      const value = entry ? readLine(this.#text, entry) : key === "metadata.type" ? this.#nestedType() : "";
      if (value !== "") return value;
    }
    return "";
  }

  /** The first value that its text has. */
  label(field: Field): string {
    if (!this.isForeign) return "";
    return ALIASES[field].map((key) => this.inBody.labels.get(keyForm(key))).find(Boolean) ?? "";
  }

  /** The items of each key that the frontmatter has. */
  lists(field: Field): { key: string; items: string[]; raw: string }[] {
    return this.#keysOf(field).flatMap((key) => {
      const entry = this.#entries.get(keyForm(key));
      if (!entry) return [];
      const raw = rawValue(this.#text, entry);
      return { key: entry.key, items: readValues(this.#text, entry), raw };
    });
  }

  items(field: Field): string[] {
    return this.lists(field).flatMap(({ items }) => items);
  }

  /** What stands in the frontmatter, but under no key. */
  strayText(): string[] {
    const entries = this.#frontmatter?.entries ?? [];
    const gaps = entries.map(({ end }, at) =>
      this.#text.slice(end, entries[at + 1]?.start ?? this.#frontmatter?.close),
    );
    return [this.#text.slice(0, entries[0]?.start ?? 0), ...gaps].flatMap(
      (gap) => gap.match(/^[^\s#\uFEFF-].*/gm) ?? [],
    );
  }

  #keysOf(field: Field): readonly string[] {
    return this.#ownKeysOnly ? ALIASES[field].slice(0, 1) : ALIASES[field];
  }

  #nestedType(): string {
    const entry = this.#entries.get("metadata");
    return (entry && NESTED_TYPE.exec(rawValue(this.#text, entry))?.[1]) ?? "";
  }
}
