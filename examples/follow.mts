// A small board of phases and plans, printed again when a project changes: node follow.mjs FOLDER…
// It opens no markdown: all of it comes from the stream.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import type { Overview, PhaseDetail, PlanDetail } from "../msd_publisher/schemas/overview.js";

function planLine(plan: PlanDetail): string {
  const willStop = !plan.autonomous && !plan.done;
  const notes = [plan.wave !== null && `wave ${plan.wave}`, willStop && "stops for you", plan.objective];
  return [`    [${plan.done ? "x" : " "}] ${plan.id}`, ...notes.filter(Boolean)].join(" · ");
}

function phaseLines(phase: PhaseDetail): string[] {
  const title = `${phase.at_hand ? ">" : " "} ${phase.number} ${phase.name ?? ""}`;
  const plans = (phase.plans ?? []).filter((plan) => !plan.superseded);
  return [[title, phase.stage ?? phase.status, phase.goal].filter(Boolean).join(" · "), ...plans.map(planLine)];
}

function board(project: Overview): string {
  const { done, total } = project.milestone_progress;
  const lines = [
    [project.root, `${done}/${total}`, project.step?.command ?? project.error?.message].join(" · "),
    ...project.attention.map((item) => `! ${item.kind}: ${item.message}`),
    ...project.phases.flatMap(phaseLines),
  ];
  // A plan is other people's text, and a terminal would obey its control characters.
  return lines.map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n");
}

// msd-state ends by itself when this program does.
const follower = spawn("msd-state", ["projects", "--json", "--detail", "--follow", ...process.argv.slice(2)], {
  stdio: ["ignore", "pipe", "inherit"],
});
follower.on("exit", (status) => (process.exitCode = status ?? 1));

let shown = new Set<string>();
for await (const line of createInterface({ input: follower.stdout })) {
  const projects: Overview[] = JSON.parse(line);
  const boards = projects.map(board);
  for (const each of boards) {
    if (!shown.has(each)) console.log(`${each}\n`);
  }
  shown = new Set(boards);
}
