// Plays a tier of an exported module as an outside program:  node exported.mjs tiers.js hard
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [file, tier] = process.argv.slice(2);
const { answer } = await import(pathToFileURL(file).href);

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request.type === "move") console.log(JSON.stringify(answer(tier, request)));
}
