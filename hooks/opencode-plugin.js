// Written by msd-hooks install (msd-publisher); msd-hooks uninstall removes it.
// It keeps .planning/state.json fresh, and does nothing where that package is missing.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";

const WIRING = {};
const CHANGING_TOOLS = ["bash", "edit", "write", "multiedit", "patch", "apply_patch"];

function shell() {
  if (process.platform !== "win32") return ["/bin/sh", ["-c", WIRING.sh]];
  const powershell = `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
  return [powershell, ["-NoProfile", "-NonInteractive", "-Command", WIRING.powershell]];
}

function mark(cwd, details) {
  return new Promise((done) => {
    const hook = spawn(...shell(), { cwd, stdio: ["pipe", "ignore", "ignore"], timeout: 10000, windowsHide: true });
    hook.on("error", done).on("exit", done);
    hook.stdin.on("error", () => {}).end(JSON.stringify({ cwd, ...details }));
  }).catch(() => {});
}

function addPreload(env) {
  if (!WIRING.preload || !existsSync(WIRING.preload.file)) return;
  const own = env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? "";
  if (!own.includes(WIRING.preload.option)) env.NODE_OPTIONS = `${own} ${WIRING.preload.option}`.trimStart();
  Object.assign(env, WIRING.preload.variables);
}

export const MsdPublisher = async ({ directory }) => ({
  "shell.env": async (_, output) => addPreload(output.env),
  "tool.execute.after": async ({ tool, args }) => {
    if (!CHANGING_TOOLS.includes(tool)) return;
    await mark(directory, { tool_input: { file_path: args?.filePath, command: args?.patchText } });
  },
  event: async ({ event }) => {
    if (["session.created", "session.idle"].includes(event.type)) await mark(directory);
  },
});
