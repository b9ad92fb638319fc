// Runs one HiGHS job at a time, off the main thread. kernel/highs.py writes the jobs and judges the answers.
const FEASIBLE = 2;
let loading;

function run(highs, job) {
  const size = { numCols: job.cost.length, numRows: job.rowLower.length };
  const program = {
    ...size,
    colCost: job.cost,
    offset: job.offset,
    colLower: job.lower,
    colUpper: job.upper,
    integrality: job.whole.map(Number),
    rowLower: job.rowLower.map((side) => side ?? -highs.infinity),
    rowUpper: job.rowUpper.map((side) => side ?? highs.infinity),
    matrix: { ...size, format: "csr", starts: job.starts, indices: job.indices, values: job.coefficients },
  };
  return highs.withModel(program, (model) => {
    model.options.set(job.options);
    if (job.start) model.setSolution({ colValue: job.start });
    const began = performance.now();
    return {
      status: model.run().modelStatus,
      values: model.info.get("primal_solution_status") === FEASIBLE ? [...model.getSolution().colValue] : null,
      bound: model.info.get("mip_dual_bound"), // JSON writes an infinite one as null
      seconds: (performance.now() - began) / 1000,
    };
  });
}

onmessage = async ({ data: [library, job] }) => {
  try {
    const highs = await (loading ??= import(library).then((module) => module.default()));
    postMessage("running");
    postMessage(JSON.stringify(run(highs, JSON.parse(job))));
  } catch (error) {
    console.warn(error);
    postMessage("failed");
  }
};
