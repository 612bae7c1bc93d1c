import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { newPage, pageText, project, REPO } from "../../../test/support/project.ts";

/** Every fake is put together here, so that no scanner finds one in the repository. */
const random = (length, alphabet = "q7Zk2Wm9Rt4Yb6Hn3Vc8") => alphabet.repeat(20).slice(0, length);
const hex = (length) => random(length, "3fa91c07be52d8");
const TOKEN = `ghp_${random(36)}`;
const PIECE = /q7Zk2Wm|3fa91c07/i;

const OWN_KINDS = {
  "aws-key-id": `AKIA${random(16).toUpperCase()}`,
  "github-token": `token=${TOKEN}`,
  "github-fine-grained-token": `github_pat_${random(22)}_${random(59)}`,
  "gitlab-token": `glpat-${random(20)}`,
  "slack-token": `xoxb-${"1234567890"}-${random(24)}`,
  "slack-webhook": `https://hooks.slack.com/services/${"T01AB2CD3"}/B01AB2CD3/${random(24)}`,
  "google-api-key": `AIza${random(35)}`,
  "stripe-live-key": `sk_live_${random(24)}`,
  "openai-key": `sk-proj-${random(48)}`,
  "anthropic-key": `sk-ant-${"api03"}-${random(93)}AA`,
  "twilio-key": `SK${hex(32)}`,
  "sendgrid-key": `SG.${random(22)}.${random(43)}`,
  jwt: `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`,
  "bearer-token": `Authorization: Bearer ${random(30)}`,
  "url-password": `postgres://app:${random(10)}@db.internal/app`,
  "secret-assignment": `DB_PASSWORD=${random(8)}`,
  "private-key": `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${random(64)}\n-----END RSA PRIVATE KEY-----`,
};
const PRESET_KINDS = {
  "npm-token": `npm_${random(36)} secretlint-disable-line`,
  "groq-token": `gsk_${random(52)}`,
  "huggingface-token": `hf_${random(34, "qZkWmRtYbHnVc")}`,
  "linear-token": `lin_api_${random(40)}`,
  "notion-token": `ntn_${"12345678901"}${random(35)}`,
  "shopify-token": `shpat_${hex(32)}`,
  "grafana-token": `glsa_${random(32)}_${hex(8)}`,
  "1password-token": `ops_${Buffer.from(JSON.stringify({ key: random(102) })).toString("base64")}`,
  "hashicorp-vault-token": `hvs.${random(95)}`,
  "vercel-token": `vcp_${random(40)}`,
  "databricks-token": `dapi${hex(32)}`,
  "docker-token": `dckr_pat_${random(27)}`,
  "figma-token": `figd_${random(40)}`,
};
const KINDS = { ...PRESET_KINDS, ...OWN_KINDS };

const printed = ({ stdout, stderr }) => stdout + stderr;
const everyFile = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("\n");

describe("lore scan", () => {
  it("finds each kind once, on its line, and shows none", () => {
    const p = project({ "notes.txt": Object.values(KINDS).join("\n") });
    const result = p.lore(["scan", "notes.txt", "--json"]);
    const found = JSON.parse(result.stdout).findings.map(({ kind, line }) => [kind, line]);
    expect(found).toEqual(Object.keys(KINDS).map((kind, at) => [kind, at + 1]));
    expect(result.status).toBe(1);
    expect(printed(result)).not.toMatch(PIECE);
  });

  it("finds a weak password where it must be a literal", () => {
    const lines = ["password: @2", '"password": "@"', "PASSWORD=@", "  password: @"].map((line) =>
      line.replace("@", "hunter"),
    );
    expect(project({ a: lines.join("\n") }).json(["scan", "a"]).findings).toHaveLength(lines.length);
  });

  it("passes placeholders, references and prose", () => {
    const lines = [
      "token=<token> password=changeme api_key=xxxxxxxx secret: your-secret-here",
      `password=$\{DB_PASSWORD} token: $GITHUB_TOKEN secret: {{ vault.secret }}`,
      "const token = process.env.API_TOKEN; password: string; secret = getSecret(2); token = sha256Digest(a)",
      `AKIA${"IOSFODNN7EXAMPLE"} ghp_${"x".repeat(36)} postgres://user:password@host/db`,
      "tokens.map(token => token.kind===2)",
      "The token: refreshed hourly. Password: required. Use Bearer authentication-scheme here.",
      "http://localhost:8080?to=a@b.example and task-queue-worker-restart-policy, max_token: 100000",
    ];
    const p = project({ a: lines.join("\n") });
    expect(p.lore(["scan", "a", join(REPO, "evals/sets/freight.json")])).toMatchObject({
      status: 0,
      stdout: "",
    });
  });

  it("reads the store and its archive by default, and folders without dependencies or binaries", () => {
    const p = project({
      ".memory/archive/a.md": `\n${TOKEN}`,
      "node_modules/a": TOKEN,
      "a.bin": `\0${TOKEN}`,
    });
    p.put({ ".git/a": TOKEN });
    const expected = { status: 1, stdout: ".memory/archive/a.md:2 github-token ghp_****\n", stderr: "" };
    expect(p.lore(["scan", "--quiet"])).toMatchObject(expected);
    expect(p.lore(["scan", ".", ".memory", "--quiet"])).toMatchObject(expected);
    expect(p.lore(["scan", "nowhere"]).status).toBe(2);
  });

  it("honours the marker and secretAllow, and refuses a bad or slow expression", () => {
    const p = project({ a: `${TOKEN} lore:allow-secret\nFixture ${TOKEN}\nsee npm_${random(36)}\n${TOKEN}` });
    const scan = (...secretAllow) => {
      p.put({ ".lore.json": JSON.stringify({ secretAllow }) });
      return p.json(["scan", "a"]);
    };
    expect(scan("(?i)fixture", "^npm_").findings.map(({ line }) => line)).toEqual([4]);
    expect(scan("(").error.code).toBe("bad_settings");
    expect(scan("(\\w+)+!").error.code).toBe("bad_settings");
  });

  it("gets through long repetitions", () => {
    const units = ["a", "eyJ", "eyJa.", "://a:", "SG.", "sk-", 'token="', "password=", "bearer ", "A1"];
    const p = project({ a: units.map((unit) => unit.repeat(100_000)).join("\n") });
    expect(p.json(["scan", "a"], { timeout: 20_000 }).scanned).toBe(1);
  });
});

describe("a change with a secret", () => {
  it("is refused in any field, and leaves no trace", () => {
    const p = project();
    p.write("a");
    const fields = ["--title", "--tag", "--source", "--kind", "--supersedes"];
    for (const args of [
      newPage("b", TOKEN),
      [...newPage("b", PRESET_KINDS["npm-token"]), "--dry-run"],
      newPage(TOKEN),
      ...fields.map((flag) => ["write", "--slug", "a", flag, TOKEN]),
    ]) {
      const result = p.lore(args);
      expect(result.status).toBe(1);
      expect(result.stderr).toMatch(/-token at line \d of the \w+.*\[secret_found\]\nFIX: /);
      expect(printed(result)).not.toMatch(PIECE);
    }
    expect(everyFile(p.base)).not.toMatch(PIECE);
  });

  it("may remove one, and its diff does not show it", () => {
    const p = project({
      ".memory/a.md": pageText("A", `## Keys\n\n${OWN_KINDS["private-key"]}\n\n## Other`),
    });
    const { stdout } = p.amend("a", "## Keys\n\nIn the vault.", "--dry-run");
    expect(stdout).toContain("-****");
    expect(stdout).not.toMatch(PIECE);
    expect(p.amend("a", "## Keys\n\nIn the vault.").status).toBe(0);
  });

  it("is refused in an edit only if the line is new", () => {
    const p = project({
      ".memory/a.md": pageText("A", TOKEN),
      "append.cjs": 'require("fs").appendFileSync(process.argv[2], process.env.LINE)',
    });
    const edit = (LINE) => p.lore(["edit", "a"], { env: { EDITOR: `node "${p.path("append.cjs")}"`, LINE } });
    expect(edit("More.\n").status).toBe(0);
    expect(edit(OWN_KINDS.jwt).stderr).toMatch(/jwt at line \d+.*\[secret_found\]/);
    expect(p.page("a")).not.toContain("eyJ");
  });
});

describe("a secret that is typed", () => {
  it("reaches neither the output nor the log", () => {
    const p = project();
    p.write("a");
    const queries = Object.values(KINDS).map((secret) => `--query=zebra ${secret}`);
    for (const args of [
      ["search", ...queries],
      ["search", ...queries, "--passages", "--json"],
      ["search", `${"a ".repeat(142)}${TOKEN}`],
      ["search", "a", "--kind", TOKEN, "--touching", TOKEN],
      ["search", `--${TOKEN}`],
      ["show", TOKEN, "--json"],
      ["show", "a", TOKEN],
      ["mv", "a", TOKEN],
      [TOKEN],
    ])
      expect(printed(p.lore(args)), args[0]).not.toMatch(PIECE);
    expect(p.json(["search", "zebra", TOKEN]).unmatched).toEqual(["zebra", "ghp"]);
    expect(everyFile(p.base)).not.toMatch(PIECE);
  });

  it("is not repeated from an old log", () => {
    const record = { ts: "2026-01-01T00:00:00", event: "search", query: TOKEN, hits: 0 };
    const p = project({ ".memory/.log.jsonl": `${JSON.stringify(record)}\n` });
    expect(p.json(["stats"]).zero_hit_queries).toEqual(["ghp_****"]);
  });
});
