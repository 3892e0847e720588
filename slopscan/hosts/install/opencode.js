import { execFile } from "node:child_process";

const PROGRAMS = $PROGRAMS;
const OPTIONS = $OPTIONS;
const SECONDS = $SECONDS;
const EDIT_TOOLS = ["write", "edit", "multiedit", "patch", "apply_patch"];
const MESSAGES = 60;

/** Resolves to the program's output, or to null when it could not answer. */
function run([program, ...words], event, payload) {
  return new Promise((resolve) => {
    const timeout = (SECONDS[event] ?? SECONDS.other) * 1000;
    // PYTHONPATH could lead into the repository. A goal's check gets it back.
    const env = { ...process.env, PYTHONPATH: "", $KEPT_PYTHONPATH: process.env.PYTHONPATH ?? "" };
    const child = execFile(program, [...words, "hook", event, ...OPTIONS], { timeout, env }, (error, stdout) =>
      resolve(error ? null : stdout),
    );
    child.stdin?.on("error", () => resolve(null));
    child.stdin?.end(JSON.stringify(payload));
  });
}

export const Slopscan = async ({ client, directory }) => {
  const doctrines = new Map();
  const parents = new Map();
  const working = new Set();
  const aborted = new Set();

  // A sub-agent's work belongs to the turn that started it.
  const conversation = (id) => (parents.has(id) ? conversation(parents.get(id)) : id);

  async function ask(event, input, rest = {}) {
    const payload = { cwd: directory, input: { ...input, sessionID: conversation(input.sessionID) }, ...rest };
    for (const program of PROGRAMS) {
      const output = await run(program, event, payload);
      if (output !== null) return output.startsWith("{") ? JSON.parse(output) : {};
    }
    return {};
  }

  function doctrine(sessionID) {
    const id = conversation(sessionID);
    if (!doctrines.has(id)) doctrines.set(id, ask("session-start", { sessionID: id }));
    return doctrines.get(id);
  }

  async function stop(id) {
    const wasAborted = aborted.delete(id);
    // opencode keeps no transcript file for a goal's evaluator to read. The review needs none.
    const listing = await client.session.messages({ path: { id }, query: { limit: MESSAGES } }).catch(() => ({}));
    const answer = await ask("stop", { sessionID: id }, { aborted: wasAborted, messages: listing.data });
    if (!answer.follow_up) return;
    await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text: answer.follow_up }] } });
  }

  return {
    "experimental.chat.system.transform": async (input, output) => {
      const { context } = input.sessionID ? await doctrine(input.sessionID) : {};
      if (context) output.system.push(context);
    },
    "chat.message": async (input, output) => {
      if (parents.has(input.sessionID)) return;
      working.add(input.sessionID);
      aborted.delete(input.sessionID);
      await doctrine(input.sessionID);
      await ask("prompt", input, { output: { parts: output.parts.filter((part) => part.type === "text") } });
    },
    "tool.execute.before": async (input, output) => {
      if (input.tool !== "bash" && !EDIT_TOOLS.includes(input.tool)) return;
      const answer = await ask(input.tool === "bash" ? "pre-shell" : "pre-edit", input, { output });
      if (answer.deny) throw new Error(answer.deny);
      if (answer.rewrite) output.args.command = answer.rewrite;
    },
    "tool.execute.after": async (input, output) => {
      const { context } = EDIT_TOOLS.includes(input.tool) ? await ask("post-edit", input) : {};
      if (context) output.output += "\n\n" + context;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID);
      }
      if (type === "session.error") aborted.add(properties.sessionID);
      if (type === "session.idle" && working.delete(properties.sessionID)) await stop(properties.sessionID);
    },
  };
};
