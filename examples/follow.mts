// Prints each plan's next command, and prints it again when it changes: node follow.mjs FOLDER…
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import type { Overview } from "../msd_publisher/schemas/overview.js";

function describe(plan: Overview): string {
  const { done, total } = plan.milestone_progress;
  const needs = plan.attention.map((item) => `${item.kind}: ${item.message}`);
  const parts = [plan.root, `${done}/${total}`, plan.step?.command ?? plan.error?.message, ...needs];
  // A plan is other people's text, and a terminal would obey its control characters.
  return parts.join(" · ").replace(/\p{Cc}/gu, " ");
}

// msd-state ends by itself when this program does.
const follower = spawn("msd-state", ["projects", "--json", "--follow", ...process.argv.slice(2)], {
  stdio: ["ignore", "pipe", "inherit"],
});
follower.on("exit", (status) => (process.exitCode = status ?? 1));

let shown = new Set<string>();
for await (const line of createInterface({ input: follower.stdout })) {
  const plans: Overview[] = JSON.parse(line);
  const descriptions = plans.map(describe);
  for (const description of descriptions) {
    if (!shown.has(description)) console.log(description);
  }
  shown = new Set(descriptions);
}
