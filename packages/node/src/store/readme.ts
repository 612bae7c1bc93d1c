export const STORE_README = `# Project memory

Each Markdown file here is one page: a decision, a bug, a concept or a how-to. Its frontmatter names
the files that it is about (\`sources\`). A page with \`superseded_by\` is outdated: read the one it names.

| Job | With lore | With no tool |
|---|---|---|
| Find a page | \`lore search "some words"\` | \`grep -ril "word" .memory\` |
| Pages about a file | \`lore search --touching src/a.ts\` | \`grep -rl "src/a.ts" .memory\` |
| Read one | \`lore show SLUG\` | \`cat .memory/SLUG.md\` |
| Add to one | \`lore write --slug SLUG --append --body TEXT\` | \`echo TEXT >> .memory/SLUG.md\` |

Edit the pages by hand as you like. They are the only copy that counts.
`;
