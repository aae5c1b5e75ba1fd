// Runs before a Node program. The judge's stdout is a file and ours is a pipe, on which Node would
// queue long output in memory and lose it at `process.exit()`. Node 12 must parse this file.
"use strict";

for (const name of ["stdout", "stderr"]) {
  const { get } = Object.getOwnPropertyDescriptor(process, name);
  Object.defineProperty(process, name, {
    configurable: true,
    get() {
      const value = get.call(process);
      if (value._handle && value._handle.setBlocking) value._handle.setBlocking(true);
      Object.defineProperty(process, name, { configurable: true, value });
      return value;
    },
  });
}
