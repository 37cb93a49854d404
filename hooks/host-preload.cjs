// Part of msd-publisher. Node loads this first when NODE_OPTIONS names it, and refuses to start if it is
// missing. So a copy stays in the user's data folder after an uninstall, where it does nothing.
//
// In GSD's own tool, it turns the inline publish into a marker. The function that it replaces is
// private, so on any surprise GSD publishes as before.
'use strict';
const fs = require('fs');
const path = require('path');

const FIRST_PID_NAMESPACE = 'pid:[4026531836]';
const SANDBOX_VARIABLES = ['SANDBOX_RUNTIME', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'];

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function succeeds(command, ...words) {
  const [program, ...first] = command;
  const options = { stdio: 'ignore', timeout: 5000, windowsHide: true };
  return require('child_process').spawnSync(program, [...first, ...words], options).status === 0;
}

// Whether our processes are numbered apart from the machine's, and end when this command does.
function hasPassingPidNamespace() {
  if (fs.readlinkSync('/proc/self/ns/pid') === FIRST_PID_NAMESPACE) return false;
  if (process.pid === 1 || fs.readlinkSync('/proc/self') !== String(process.pid)) return true;
  if (/^\S*(bwrap|codex-linux-sandbox)\0/.test(fs.readFileSync('/proc/1/cmdline', 'latin1'))) return true;
  const [, , , session] = fs.readFileSync('/proc/self/stat', 'latin1').split(') ').pop().split(' ');
  return session === '0'; // Its leader is outside, which is never so in a container.
}

function isInSandbox() {
  return SANDBOX_VARIABLES.some((name) => process.env[name]) || attempt(hasPassingPidNamespace);
}

// Only a hook that has run in this session counts: Codex skips an untrusted one without a word.
function hookWillFollow(folder) {
  const { file, marker, ask } = JSON.parse(process.env.MSD_AGENT_HOOK); // A marker's path, or a whole command.
  const sessions = [process.env.CLAUDE_CODE_SESSION_ID, process.env.CODEX_SESSION_ID, process.env.CODEX_THREAD_ID];
  const command = ask ?? ['/bin/sh', '-c', 'msd_mark=$0; . "$0" && msd_is_followed "$@"', marker];
  const isInstalled = fs.readFileSync(file.replace(/^~/, () => require('os').homedir()), 'utf8').includes('msd_agent');
  return isInstalled && succeeds(command, folder, ...sessions.filter(Boolean));
}

// Only for the log: `phase add`, `query phase.add`.
function boundary() {
  const words = process.argv.slice(2).filter((word) => /^[a-z][a-z.-]*$/.test(word) && word !== 'query');
  return words.join('.').split('.').slice(0, 2).join(' ') || 'host';
}

// Whether somebody else will publish. In a sandbox, a publisher would die with the command.
function handOver(folder) {
  if (isInSandbox()) return hookWillFollow(folder);
  return succeeds(JSON.parse(process.env.MSD_RUN_MARKER), folder, boundary(), String(process.pid));
}

function replacePublish() {
  const main = fs.realpathSync(process.argv[1]);
  if (!/^[gm]sd-tools\.cjs$/.test(path.basename(main))) return;
  const contract = require(path.join(path.dirname(main), 'lib', 'state-contract.cjs'));
  const inline = contract.publishStateContract;
  if (typeof inline !== 'function') return;
  contract.publishStateContract = function (cwd, ...rest) {
    if (attempt(() => handOver(path.resolve(cwd)))) return { published: false, reason: 'left to msd-publisher' };
    return inline.call(this, cwd, ...rest);
  };
}

const isTurnedOff = (process.env.MSD_SKIP || '0') !== '0';
if (process.env.MSD_RUN_MARKER && !isTurnedOff) attempt(replacePublish);
