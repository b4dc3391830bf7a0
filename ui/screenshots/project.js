// A small web shop in a scratch home, with a history, a remote and some work that Git has never seen.

import { renameSync } from "node:fs";
import { join } from "node:path";

export const TOTAL = `import { rateFor } from "./tax";
import type { Cart } from "./types";

export function total(cart: Cart): number {
  const net = cart.lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  const tax = net * rateFor(cart.country);
  return net + tax + cart.shipping;
}
`;

export async function makeProject(desktop) {
  const project = join(desktop.home, "storefront");
  renameSync(desktop.project, project);
  desktop.project = project;
  const git = (...args) =>
    desktop.run("git", ["-c", "user.name=Developer", "-c", "user.email=dev@example.com", ...args]);
  const commit = async (subject, files) => {
    for (const [name, content] of Object.entries(files)) desktop.write(name, content);
    await git("add", ".");
    await git("commit", "-m", subject);
  };
  const rows = (count) => "order,country,net,tax\n".padEnd(count * 24, "1042,DE,118.00,22.42\n");

  await git("init", "--initial-branch=main");
  await commit("Add the checkout", {
    "package.json": JSON.stringify({ scripts: { test: "vitest run", build: "vite build" } }),
    "CLAUDE.md": "# Storefront\n\nRun `npm test` before committing.\n",
    "src/checkout/total.ts": TOTAL,
    "exports/orders-september.csv": rows(17_200),
    "exports/orders-october.csv": rows(20_900),
  });
  await git("remote", "add", "origin", "https://git.example.com/shop/storefront.git");
  await git("update-ref", "refs/remotes/origin/main", "HEAD");
  await git("branch", "--set-upstream-to=origin/main");
  await commit("Add tax rates for Norway and Switzerland", {
    "src/checkout/tax.ts": "export const NO = 0.25;\n",
  });
  await commit("Show shipping before the payment step", { "src/checkout/summary.ts": "export {};\n" });
  await commit("Test totals with mixed tax rates", { "src/checkout/total.test.ts": "export {};\n" });
  desktop.write("exports/orders-november.csv", rows(51_400));
  desktop.write("exports/refunds-corrected.csv", rows(3_600));
}
