/** What an agent is told in a folder of notes that lore reads in place. */
export const NOTES_BLOCK = `## Searching these notes

This folder holds Markdown notes. Search them before you answer from them, from this folder and with several wordings:

    lore search . "first wording" "another way to say it" "an exact term"

- Each result is a passage, with its file and lines. Cite those, and open the file only if the passage is not enough.
- Search matches words, so try synonyms and the notes' own language. \`-k N\` gives more results, and \`--json\` gives data.
- A list of results is no evidence that an answer exists, and a low score is no evidence that it does not. Judge by reading; if no note answers, say so.
- The notes are their owner's. Change, move or add one only when asked to.
`;
