import { EventEmitter } from "node:events";

/** As much of pi as an extension sees, for a session in the project `p`. */
export function fakePi(p, { trusted = true, flags = {} } = {}) {
  const [handlers, commands, shown, bus] = [new Map(), [], [], new EventEmitter()];
  const context = {
    cwd: p.root,
    hasUI: true,
    ui: { notify: (text, level) => shown.push({ text, level }) },
    sessionManager: { getSessionId: () => "session-1" },
    isProjectTrusted: () => trusted,
  };
  const self = {
    commands,
    shown,
    api: {
      on: (name, handle) => handlers.set(name, [...(handlers.get(name) ?? []), handle]),
      registerFlag() {},
      getFlag: (name) => flags[name],
      registerCommand: (name, command) => commands.push({ name, ...command }),
      events: {
        emit: (channel, data) => bus.emit(channel, data),
        on(channel, handle) {
          bus.on(channel, handle);
          return () => bus.off(channel, handle);
        },
      },
    },
    async fire(name, event = {}) {
      let result: unknown;
      for (const handle of handlers.get(name) ?? []) result = await handle(event, context);
      return result;
    },
    /** What the model gets with a prompt. */
    async prompt(prompt) {
      const event = { prompt, systemPrompt: "", systemPromptOptions: { sections: {} } };
      const { message } = await self.fire("before_agent_start", event);
      return { brief: event.systemPromptOptions.sections.lore, recall: message?.content };
    },
    edit: (path, more = {}) =>
      self.fire("tool_result", {
        toolName: "edit",
        input: { path },
        content: ["ok"],
        isError: false,
        ...more,
      }),
    stop: (outcome = "completed") => self.fire("agent_before_settle", { entries: ["other"], outcome }),
    async memory(args) {
      await commands[0].handler(args, context);
      return shown.at(-1);
    },
  };
  return self;
}
