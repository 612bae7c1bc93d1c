import { spawnSync } from "node:child_process";
import { type Agent, hookCommand } from "@lore/agents";
import { type Finding, fault, initCommand, ok, type Subject, warning } from "../finding.ts";
import { inProbeProject, PATIENCE_MS, PROBE_FACT, type Surroundings } from "../probe.ts";

export async function checkHooks({ context, survey }: Subject): Promise<Finding[]> {
  const installed = survey.features.filter(({ feature, turnedOff }) => feature === "hooks" && !turnedOff);
  if (installed.length === 0) return [];
  return inProbeProject(context, (surroundings) =>
    installed.map(({ agent, project, path, state }) => {
      const check = `hooks:${agent.id}`;
      if (agent.dialect && !answers(agent, surroundings)) {
        const fix = `see why: echo '{}' | lore hook start --agent ${agent.id}`;
        return fault(check, `the start hook in ${path} gives no brief when it is run`, fix);
      }
      if (state !== "partial") return ok(check, agent.dialect ? `the start hook in ${path} answers` : path);
      return warning(
        check,
        `${path} has only some of lore's hooks`,
        initCommand(agent.id, project, "--via hooks"),
      );
    }),
  );
}

/** The command is lore's own. The settings were only found to have the same, and never supply it. */
function answers({ id, dialect }: Agent, surroundings: Surroundings): boolean {
  const payload = { cwd: surroundings.cwd };
  const { stdout } = spawnSync("sh", ["-c", hookCommand("start", id)], {
    ...surroundings,
    input: JSON.stringify(payload),
    encoding: "utf8",
    timeout: PATIENCE_MS,
  });
  const [opening = "", closing = ""] = dialect?.answer("start", PROBE_FACT, payload).split(PROBE_FACT) ?? [];
  const printed = (stdout ?? "").trim();
  return printed.startsWith(opening) && printed.includes(PROBE_FACT) && printed.endsWith(closing);
}
