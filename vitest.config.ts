import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "evals/test/**/*.test.ts", "test/**/*.test.ts"],
    // Tests start real processes, a hundred at once in places, on machines with few cores.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
