import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["packages/semantic/test/*.check.ts"] } });
