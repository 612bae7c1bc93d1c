export const STORE_README = `# Project memory

This folder is plain text, and needs no tool. Edit it by hand as you like: it is the only copy that counts.
Keep secrets out of it.

- \`MEMORY.md\` holds short facts, one bullet each, under topic headings. Read it before you start a task.
- \`journal.jsonl\` holds what happened, one line each: a \`completion\`, \`decision\`, \`pitfall\` or \`log\`.
  Only ever append to it.
- Every other Markdown file is one page: a decision, a bug, a concept or a how-to. Its frontmatter names
  the files that it is about (\`sources\`). A page with \`superseded_by\` is outdated: read the one it names.

| Job | With lore | With no tool |
|---|---|---|
| Read the facts | \`lore brief\` | \`cat .memory/MEMORY.md\` |
| Add a fact | \`lore remember TEXT\` | \`echo "- TEXT" >> .memory/MEMORY.md\` |
| The latest entries | \`lore note\` | \`tail .memory/journal.jsonl\` |
| Add an entry | \`lore note --type pitfall TEXT\` | \`echo '{"date":"YYYY-MM-DD","type":"pitfall","summary":"TEXT"}' >> .memory/journal.jsonl\` |
| Find anything | \`lore search "some words"\` | \`grep -ri "word" .memory/*\` |
| Pages about a file | \`lore search --touching src/a.ts\` | \`grep -rl "src/a.ts" .memory\` |
| Read a page | \`lore show SLUG\` | \`cat .memory/SLUG.md\` |
| Add to a page | \`lore write --slug SLUG --append --body TEXT\` | \`echo TEXT >> .memory/SLUG.md\` |
`;
