export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** One line of the report. With a `goal`, `figure` must not exceed it. */
export function row(what, measured, figure, unit, goal) {
  const met = goal === undefined || figure <= goal;
  if (!met) process.exitCode = 1;
  const verdict = goal === undefined ? "" : `${goal}${unit}: ${met ? "met" : "MISSED"}`;
  console.log(`| ${what} | ${measured} | ${figure.toFixed(2)}${unit} | ${verdict} |`);
}

export function heading(title) {
  console.log(`\n## ${title}\n\n| What | Measured | Figure | Goal |\n|---|---|---|---|`);
}
