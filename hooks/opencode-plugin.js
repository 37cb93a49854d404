// Written by msd-hooks install (msd-publisher); msd-hooks uninstall removes it.
// It keeps .planning/state.json fresh, and tells msd-state whether a session is working, asking or stopped.
// It does nothing where that package is missing.
import { spawn } from "node:child_process";
import { homedir } from "node:os";

const WIRING = {};
const CHANGING_TOOLS = ["bash", "edit", "write", "multiedit", "patch", "apply_patch"];

function shell(commands) {
  if (process.platform !== "win32") return ["/bin/sh", ["-c", commands.sh]];
  const powershell = `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
  return [powershell, ["-NoProfile", "-NonInteractive", "-Command", commands.powershell]];
}

function run(commands, cwd, details) {
  return new Promise((done) => {
    const options = { cwd, stdio: ["pipe", "ignore", "ignore"], timeout: 10000, windowsHide: true };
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

export const MsdPublisher = async ({ directory }) => {
  const owners = new Map(); // for a subagent's session, the user's
  const busy = new Set(); // OpenCode says "busy" at each step, and once will do.
  let told = Promise.resolve(); // It does not wait for `event`, so we keep the order ourselves.

  function tell(means, session, dialog) {
    const owner = owners.get(session);
    const details = { session_id: owner ?? session, agent_id: dialog ?? (owner && session) };
    told = told.then(() => run(WIRING.meanings[means] ?? WIRING, directory, details));
    return told;
  }

  return {
    "shell.env": async (_, output) => offerGsdRun(output.env, directory),
    "tool.execute.after": async ({ tool, args }) => {
      if (!CHANGING_TOOLS.includes(tool)) return;
      await run(WIRING, directory, { tool_input: { file_path: args?.filePath, command: args?.patchText } });
    },
    event: async ({ event: { type, properties = {} } }) => {
      const { info, status } = properties;
      const isOfSession = type.startsWith("session.");
      if (isOfSession && info?.parentID) owners.set(info.id, owners.get(info.parentID) ?? info.parentID);
      const hook = WIRING.events[type];
      if (!hook || (hook.status && hook.status !== status?.type)) return;
      const session = properties.sessionID ?? info?.id;
      if (hook.means === "working" && busy.has(session)) return;
      if (hook.means === "working") busy.add(session);
      else if (isOfSession) busy.delete(session);
      await tell(hook.means, session, isOfSession ? undefined : (properties.requestID ?? properties.id));
    },
  };
};
