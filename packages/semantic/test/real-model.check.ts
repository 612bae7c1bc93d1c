// `npm run test:model`. It downloads the runtime and two models.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { pageText, project } from "../../../test/support/project.ts";

const models = mkdtempSync(join(tmpdir(), "lore-models-"));
afterAll(() => rmSync(models, { recursive: true, force: true }));

const forDownloads = Object.entries(process.env).filter(([name]) =>
  /^HF_|^npm_config_(?:registry|userconfig)$|_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name),
);

// The first has an ONNX file, and lore converts the second from its safetensors.
it.each(["Xenova/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"])(
  "%s finds a paraphrase, and doubts a stranger",
  (model) => {
    const p = project({
      ".memory/pool.md": pageText(
        "The connection pool stays at 20",
        "Postgres allows 100 connections, and we run four replicas.",
      ),
      ".memory/refunds.md": pageText(
        "Refunds take five days",
        "The bank returns the money to the customer's card.",
      ),
      ".memory/logo.md": pageText("The logo is blue", "Marketing chose the colour for print."),
    });
    p.env.LORE_MODELS = models;
    expect(
      p.lore(["model", "install", model], { env: Object.fromEntries(forDownloads), timeout: 900_000 }),
    ).toMatchObject({ status: 0, stderr: "" });

    const deep = (question) => p.json(["search", "--deep", question]);
    expect(p.find("when is a buyer reimbursed")).toEqual([]);
    expect(deep("when is a buyer reimbursed").hits[0].id).toBe("refunds");
    expect(deep("how large is the connection pool").confidence).toBeGreaterThan(0.7);
    expect(deep("how many days until the volcano erupts").confidence).toBeLessThan(0.3);
  },
  1_000_000,
);
