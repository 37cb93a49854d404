// Part of msd-publisher. In GSD's own tool, it turns the write of state.json into a marker.
//
// Our gsd_run gives it to node as an argument. msd-run names a copy in NODE_OPTIONS, which reaches every
// program of node and of Deno, so it touches nothing before it knows that it is in GSD. Node refuses to start
// when that copy is missing, so the copy stays after an uninstall.
//
// The function that it replaces is private, so on any surprise GSD writes as before.
'use strict';
const fs = require('fs');
const path = require('path');

const FIRST_PID_NAMESPACE = 'pid:[4026531836]';
const SANDBOX_VARIABLES = ['SANDBOX_RUNTIME', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'];
const MARKER_PATIENCE = 5000; // ms
const GIT_PATIENCE = 300;
const PLAIN_INDEX = /^DIRC\0\0\0[\x02\x03]/; // Versions 2 and 3 spell out each path.

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function run([program, ...words], options) {
  const quietly = { stdio: 'ignore', windowsHide: true, killSignal: 'SIGKILL' };
  return require('child_process').spawnSync(program, words, { ...quietly, ...options });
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

// Only our hooks put gsd_run on PATH, so in such a session one of them follows each command.
function hookWillFollow() {
  return process.execArgv.some((word) => word.endsWith('host-preload.cjs'));
}

// The work tree's own git folder, if there is one, and the folder of our files. `hooks/msd-mark` finds them alike.
function foldersOf(project) {
  const steps = [];
  for (let top = project; top !== path.dirname(top); top = path.dirname(top)) {
    const entry = path.join(top, '.git');
    const named = attempt(() => fs.readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
    const git = path.resolve(top, named ?? entry);
    if (fs.existsSync(path.join(git, 'HEAD'))) return { git, runtime: path.join(git, 'msd', ...steps) };
    steps.unshift(`@${path.basename(top)}`);
  }
  return { runtime: path.join(project, '.planning', '.cache', 'msd') };
}

function mayBeTracked(project, git) {
  const file = path.join(git, 'index');
  if (!fs.existsSync(file)) return false;
  const index = fs.readFileSync(file);
  const isSplit = fs.readdirSync(git).some((name) => name.startsWith('sharedindex.'));
  const showsEachPath = PLAIN_INDEX.test(index.toString('latin1', 0, 8)) && !isSplit;
  if (showsEachPath && !index.includes('/state.json\0')) return false;
  const planning = path.join(project, '.planning');
  const question = ['git', '-C', planning, '-c', 'core.fsmonitor=', 'ls-files', '--', 'state.json', '*/state.json'];
  const outside = path.parse(project).root; // so that no relative entry of PATH leads into the repository
  const answer = run(question, { cwd: outside, stdio: ['ignore', 'pipe', 'ignore'], timeout: GIT_PATIENCE });
  return answer.status !== 0 || answer.stdout.length > 0;
}

function weWouldWrite(project) {
  const { git, runtime } = foldersOf(fs.realpathSync(project));
  const hasFailed = fs.existsSync(path.join(runtime, 'failure.json'));
  return !hasFailed && !(git && mayBeTracked(project, git));
}

// Only for the log: `phase add`, `query phase.add`.
function boundary() {
  const words = process.argv.slice(2).filter((word) => /^[a-z][a-z.-]*$/.test(word) && word !== 'query');
  return words.join('.').split('.').slice(0, 2).join(' ') || 'host';
}

// Whether a publisher will come. One that was started in a sandbox would die with the command.
function summon(project) {
  if (isInSandbox()) return hookWillFollow();
  const marker = [...JSON.parse(process.env.MSD_RUN_MARKER), project, boundary(), String(process.pid)];
  return run(marker, { timeout: MARKER_PATIENCE }).status === 0;
}

// The marker is left in any case, since only another publish can end a failure.
function takeWrite(project) {
  const wouldWrite = attempt(() => weWouldWrite(project));
  return summon(project) && wouldWrite;
}

function replacePublish() {
  const main = fs.realpathSync(process.argv[1]);
  const isTurnedOff = (process.env.MSD_SKIP || '0') !== '0';
  if (!/^[gm]sd-tools\.cjs$/.test(path.basename(main)) || isTurnedOff || !process.env.MSD_RUN_MARKER) return;
  const contract = require(path.join(path.dirname(main), 'lib', 'state-contract.cjs'));
  const inline = contract.publishStateContract;
  if (typeof inline !== 'function') return;
  contract.publishStateContract = function (cwd, ...rest) {
    if (attempt(() => takeWrite(path.resolve(cwd)))) return { published: false, reason: 'left to msd-publisher' };
    return inline.call(this, cwd, ...rest);
  };
}

// Deno asks the user's leave for a look at a file or a variable.
if (!globalThis.Deno) attempt(replacePublish);
