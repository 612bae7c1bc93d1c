import type { Mountable } from "./command.ts";

/** Every command, in the order of the help. Only the one that runs is loaded. */
export const COMMANDS = new Map<string, () => Promise<Mountable>>([
  ["search", async () => (await import("./commands/search.ts")).SearchCommand],
  ["write", async () => (await import("./commands/write.ts")).WriteCommand],
  ["show", async () => (await import("./commands/show.ts")).ShowCommand],
  ["list", async () => (await import("./commands/list.ts")).ListCommand],
  ["edit", async () => (await import("./commands/edit.ts")).EditCommand],
  ["mv", async () => (await import("./commands/mv.ts")).MoveCommand],
  ["rm", async () => (await import("./commands/rm.ts")).RemoveCommand],
  ["undo", async () => (await import("./commands/undo.ts")).UndoCommand],
  ["remember", async () => (await import("./commands/remember.ts")).RememberCommand],
  ["forget", async () => (await import("./commands/forget.ts")).ForgetCommand],
  ["flush", async () => (await import("./commands/flush.ts")).FlushCommand],
  ["note", async () => (await import("./commands/note.ts")).NoteCommand],
  ["brief", async () => (await import("./commands/brief.ts")).BriefCommand],
  ["check", async () => (await import("./commands/check.ts")).CheckCommand],
  ["verify", async () => (await import("./commands/verify.ts")).VerifyCommand],
  ["archive", async () => (await import("./commands/archive.ts")).ArchiveCommand],
  ["toc", async () => (await import("./commands/toc.ts")).TocCommand],
  ["scan", async () => (await import("./commands/scan.ts")).ScanCommand],
  ["trace", async () => (await import("./commands/trace.ts")).TraceCommand],
  ["stats", async () => (await import("./commands/stats.ts")).StatsCommand],
  ["import", async () => (await import("./commands/import.ts")).ImportCommand],
  ["init", async () => (await import("@lore/init-wizard")).InitCommand],
  ["hook", async () => (await import("./commands/git-hook.ts")).HookCommand],
  ["merge-driver", async () => (await import("./commands/merge-driver.ts")).MergeDriverCommand],
]);
