const [, ...numbers] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
let best = -Infinity;
let here = 0;
for (const x of numbers) best = Math.max(best, (here = Math.max(here, 0) + x));
console.log(best);
