// A thread that interrupts a call of the rules which has run for too long.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

const TICK = 0.25;
const GRACE = 3;
const { pulse, seconds } = workerData;
let [calls, ticks, interrupted] = [-1, 0, false];

// Time is counted in ticks and not by the clock, so that a laptop's sleep is not taken for a hang.
setInterval(async () => {
  ticks = pulse[1] && pulse[0] === calls ? ticks + 1 : 0;
  calls = pulse[0];
  const over = ticks * TICK - seconds * pulse[1];
  if (ticks && over >= GRACE) {
    // The call is waiting outside JavaScript, where nothing can interrupt it.
    writeSync(1, `${JSON.stringify({ stalled: "a call of the rules" })}\n`);
    process.kill(process.pid, "SIGKILL");
  } else if (ticks && over >= 0 && !interrupted) {
    interrupted = true;
    const session = new (await import("node:inspector")).Session();
    session.connectToMainThread();
    session.post("Runtime.evaluate", { expression: "ladderproofStalled()" });
  }
}, 1000 * TICK);
