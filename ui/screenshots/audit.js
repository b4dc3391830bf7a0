import { readFileSync } from "node:fs";

const AXE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** What axe finds wrong with the page as it is now, one line for each element. */
export async function audit(page) {
  await page.send("POST", "/execute/sync", { script: `if (!window.axe) { ${AXE} }`, args: [] });
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
    );
  });
}
