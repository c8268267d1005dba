// Runs the Khronos validator on each GLB file named, and fails on any error or warning.
import { readFile } from "node:fs/promises";
import process from "node:process";
import { validateBytes } from "gltf-validator";

/**
 * @param {string} path
 * @returns {Promise<boolean>}
 */
async function isValid(path) {
  const { issues } = await validateBytes(new Uint8Array(await readFile(path)), { maxIssues: 0 });
  const problems = issues.messages.filter((issue) => issue.severity <= 1);
  for (const { code, pointer, message } of problems.slice(0, 10)) {
    process.stderr.write(`${path}: ${code} at ${pointer}: ${message}\n`);
  }
  return problems.length === 0;
}

for (const path of process.argv.slice(2)) {
  if (!(await isValid(path))) {
    process.exitCode = 1;
  }
}
