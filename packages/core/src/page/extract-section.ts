import { LoreError } from "../errors.ts";
import { nameSome } from "../text/name-some.ts";
import { shellWord } from "../text/shell.ts";
import { bodyStartOf } from "./frontmatter.ts";
import { nearestSection, readLayout, sameTitle } from "./sections.ts";

const MOST_NAMED = 50;

/** The text of the section with this heading, which may be typed with its hashes or as a link anchor. */
export function extractSection(id: string, text: string, heading: string): string {
  const body = text.slice(bodyStartOf(text));
  const { sections } = readLayout(body);
  const title = heading.replace(/^#+/, "").trim();
  const section =
    sections.find((candidate) => sameTitle(candidate.title, title)) ??
    sections.find((candidate) => sameTitle(asAnchor(candidate.title), asAnchor(title)));
  if (section) return `${body.slice(section.start, section.end)}\n`;

  const near = nearestSection(title, sections);
  const known =
    nameSome(
      sections.map((candidate) => candidate.title),
      MOST_NAMED,
    ) || "none";
  throw new LoreError(
    "unknown_section",
    `${id} has no section "${title}" (its sections: ${known})`,
    `lore show ${shellWord(id)}${near ? ` --section ${shellWord(near.title)}` : ""}`,
  );
}

function asAnchor(title: string): string {
  return title.replace(/[^\p{L}\p{N}]+/gu, "");
}
