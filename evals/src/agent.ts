import { basename } from "node:path";
import { parseArgs } from "node:util";
import { QUESTIONS } from "./agents/questions.ts";
import { ARMS, type Arm, runTrial, type Trial } from "./agents/trial.ts";
import { inTurn } from "./quality/lore.ts";
import { printNotes, printTable, runEval } from "./report.ts";

const USAGE = `Usage: npm run eval:agent -- --agent 'COMMAND' [--id ID] [--arm ${ARMS.join("|")}]… [--runs N] [--timeout SECONDS]

COMMAND gets a question as its last argument and prints only the answer, as 'claude -p' does.
ID is what lore init --agent calls the agent; the default is the command's first word.`;

runEval(async () => {
  const text = { type: "string" } as const;
  const options = {
    agent: text,
    id: text,
    arm: { ...text, multiple: true },
    runs: { ...text, default: "1" },
    timeout: { ...text, default: "300" },
    help: { type: "boolean" },
  } as const;
  const { values } = parseArgs({ options });
  if (values.help) return console.log(USAGE);
  const command = values.agent?.trim();
  if (!command) throw new Error(`there is no agent to ask\n\n${USAGE}`);
  const id = values.id ?? basename(command.split(/\s/)[0] ?? "");
  const subject = { command, id, timeoutSeconds: count("--timeout", values.timeout) };
  const questions = Array.from({ length: count("--runs", values.runs) }, () => QUESTIONS).flat();

  const arms = await inTurn((values.arm ?? ARMS).map(asArm), async (arm) => ({
    arm,
    trials: await inTurn(questions, (question) => runTrial(subject, arm, question)),
  }));
  printTable(
    command,
    ["arm", "answered", "searched first", "a hook named a page", "has the gold fact"],
    arms.map(({ arm, trials }) => [arm, ...tally(trials)]),
  );
  const failures = arms.flatMap(({ arm, trials }) =>
    trials.flatMap(({ failure }) => (failure ? `${arm}: ${failure}` : [])),
  );
  printNotes([...new Set(failures)]);
  if (failures.length > 0) process.exitCode = 1;
});

function tally(trials: readonly Trial[]): string[] {
  const answered = trials.filter(({ failure }) => failure === undefined);
  const share = (key: keyof Trial) => `${answered.filter((trial) => trial[key]).length}/${answered.length}`;
  return [`${answered.length}/${trials.length}`, share("searchedFirst"), share("recalled"), share("hasGold")];
}

function asArm(name: string): Arm {
  const arm = ARMS.find((each) => each === name);
  if (!arm) throw new Error(`there is no arm "${name}"\n\n${USAGE}`);
  return arm;
}

function count(flag: string, typed: string): number {
  if (!/^[1-9]\d*$/.test(typed)) throw new Error(`${flag} takes a whole number, 1 or more`);
  return Number(typed);
}
