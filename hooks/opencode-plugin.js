// Written by msd-hooks install (msd-publisher); msd-hooks uninstall removes it.
// It keeps .planning/state.json fresh, and tells msd-state whether a session is working, asking or stopped.
// It does nothing where that package is missing.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

const WIRING = {};
const CHANGING_TOOLS = ["bash", "shell", "edit", "write", "multiedit", "patch", "apply_patch"];

function shell(commands) {
  if (process.platform !== "win32") return ["/bin/sh", ["-c", commands.sh]];
  const powershell = `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
  return [powershell, ["-NoProfile", "-NonInteractive", "-Command", commands.powershell]];
}

function run(commands, cwd, details, variables = {}) {
  return new Promise((done) => {
    const env = { ...process.env, ...variables };
    const options = { cwd, env, stdio: ["pipe", "ignore", "ignore"], timeout: 10000, windowsHide: true };
    const hook = spawn(...shell(commands), options);
    hook.on("error", done).on("exit", done);
    hook.stdin.on("error", () => {}).end(JSON.stringify({ cwd, ...details }));
  }).catch(() => {});
}

// GSD's launcher looks in this folder for OpenCode, unless Claude Code's variable names another.
function usersFolder() {
  const { CLAUDE_CONFIG_DIR, OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME } = process.env;
  return CLAUDE_CONFIG_DIR || OPENCODE_CONFIG_DIR || `${XDG_CONFIG_HOME || `${homedir()}/.config`}/opencode`;
}

// Ends PATH with the folder of our gsd_run, if that may stand in for GSD. Else it takes out an inherited one.
async function offerGsdRun(env, cwd) {
  if (!WIRING.gsd) return;
  const folder = WIRING.gsd.folder.replace(/^~/, () => homedir());
  const before = (env.PATH ?? process.env.PATH ?? "").split(":");
  const others = before.filter((entry) => entry !== folder);
  const mayStandIn = await new Promise((done) => {
    const options = { cwd, env: { ...process.env, ...env }, stdio: "ignore", timeout: 10000 };
    const check = spawn("/bin/sh", ["-c", WIRING.gsd.check, "sh", usersFolder()], options);
    check.on("error", () => done(false)).on("exit", (status) => done(status === 0));
  });
  if (mayStandIn) {
    env.PATH = [...others, folder].join(":");
    env.MSD_GSD_TOOLS = `${usersFolder()}/gsd-core/bin/gsd-tools.cjs`;
    env.MSD_RUN_MARKER = WIRING.gsd.marker;
  } else if (others.length < before.length) {
    env.PATH = others.join(":");
  }
}

// What each event means for its session, in the words of versions 1 and 2.
const MEANINGS = {
  "session.execution.started": "prompted",
  "session.execution.succeeded": "done",
  "session.execution.failed": "failed",
  "session.execution.interrupted": "interrupted",
  "session.idle": "done",
  "session.deleted": "ended",
  "permission.asked": "permission",
  "question.asked": "question",
  "form.created": "question",
};
const ANSWERS = ["permission.replied", "question.replied", "question.rejected", "form.replied", "form.cancelled"];

// Tells msd-state of the sessions in one folder. `variablesOf` gives those that a session's commands have.
function teller(directory, variablesOf) {
  const sessions = new Map();
  let told = Promise.resolve(); // OpenCode does not wait for us, so we keep the order ourselves.

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, { id, dialogs: new Map() });
    return sessions.get(id);
  }

  function meaningOf(type, details, session) {
    if (type === "session.created") return session.lead ? undefined : "started";
    if (type === "session.status" && details.status?.type === "busy") {
      session.ending = undefined;
      return session.isBusy ? undefined : "prompted"; // Version 1 says "busy" at each step.
    }
    // Version 1 goes on after some errors and refusals, so they count only if it then goes idle.
    if (type === "session.error") session.ending = details.error?.name === "MessageAbortedError" ? "interrupted" : "failed";
    if (details.reply === "reject" || type === "question.rejected") session.ending = "interrupted";
    if (type === "session.idle") return session.ending ?? "done";
    if (!ANSWERS.includes(type)) return MEANINGS[type];
    if (!session.dialogs.delete(details.requestID ?? details.id)) return undefined;
    return [...session.dialogs.values()][0] ?? "working";
  }

  function tell(means, { id, lead }) {
    const details = { session_id: lead ?? id, agent_id: lead && id };
    told = told.then(() => run(WIRING.meanings[means], directory, details, variablesOf(lead ?? id)));
    return told;
  }

  async function onEvent(type, data = {}) {
    const details = data.form ?? data;
    const id = details.sessionID ?? (type.startsWith("session.") ? details.info?.id : undefined);
    if (!id) return;
    const session = sessionOf(id);
    const parent = type.startsWith("session.") && (details.parentID ?? details.info?.parentID);
    if (parent) session.lead = sessionOf(parent).lead ?? parent;
    const means = meaningOf(type, details, session);
    if (!means) return;
    if (means === "permission" || means === "question") session.dialogs.set(details.id, means);
    else if (means !== "working") session.dialogs.clear();
    session.isBusy = !["started", "done", "failed", "interrupted", "ended"].includes(means);
    await tell(means === "ended" && session.lead ? "done" : means, session);
  }

  // A session that is left in mid-turn has not died.
  function onExit() {
    const leads = new Set([...sessions.values()].filter((each) => each.isBusy).map((each) => each.lead ?? each.id));
    return Promise.all([...leads].map((id) => tell("ended", { id })));
  }

  return { onEvent, onExit };
}

async function afterTool(tool, input, directory) {
  if (!CHANGING_TOOLS.includes(tool)) return;
  await run(WIRING, directory, { tool_input: { file_path: input?.filePath ?? input?.path, command: input?.patchText } });
}

// Version 1.
export const MsdPublisher = async ({ directory }) => {
  const { onEvent, onExit } = teller(directory, () => ({}));
  return {
    "shell.env": async (_, output) => offerGsdRun(output.env, directory),
    "tool.execute.after": ({ tool, args }) => afterTool(tool, args, directory),
    event: ({ event }) => onEvent(event.type, event.properties),
    dispose: onExit,
  };
};

// Version 2. Version 1 calls it too, with none of these.
async function setup({ location, event, shell, tool }) {
  if (!event?.subscribe) return;
  const { directory } = location;
  const { onEvent, onExit } = teller(directory, (id) => ({ OPENCODE_SESSION_ID: id }));
  await shell.hook("create.before", (command) => offerGsdRun(command.env, directory));
  await tool.hook("execute.after", (call) => afterTool(call.tool, call.input, directory));
  (async () => {
    for await (const each of event.subscribe()) {
      if ((each.location?.directory ?? directory) === directory) onEvent(each.type, each.data);
    }
  })().catch(() => {});
  return onExit;
}

export default { id: "msd-publisher", server: MsdPublisher, setup };
