// The warm host of Node: host.cjs SCRIPT. It compiles the script once and calls it for each case,
// which is over when the event loop is empty. warm/protocol.rs has the protocol. Node 12 must parse
// this file, so it has no `?.`, `??` or `&&=`.
"use strict";

const { closeSync, ftruncateSync, openSync, readFileSync, readSync, writeSync } = require("fs");
const { builtinModules, createRequire } = require("module");
const { dirname, resolve } = require("path");
const { Readable } = require("stream");
const { inspect, types } = require("util");
const { compileFunction } = require("vm");

// A program may replace any of these globals, so the host keeps its own references.
const { Buffer, Reflect, process, setImmediate } = globalThis;
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { hrtime, reallyExit } = process;

const MARK = Buffer.from("\xffsharkfuzz\xfe\xfd", "latin1");
const EXIT = Symbol("exit");

/** Undoes what a case did to the properties of an object. */
class Watched {
  constructor(object) {
    this.object = object;
    // From Node 22 on, a look at some globals loads a library, which adds keys of its own.
    for (const key of ownKeys(object)) getOwnPropertyDescriptor(object, key);
    this.keys = ownKeys(object);
    this.descriptors = this.keys.map((key) => getOwnPropertyDescriptor(object, key));
  }

  /** Puts the properties back, and returns whether that worked. */
  restore() {
    const { object, keys, descriptors } = this;
    let isWhole = true;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      const old = descriptors[index];
      const isSame = old.get
        ? (getOwnPropertyDescriptor(object, key) || {}).get === old.get
        : object[key] === old.value || old.value !== old.value;
      if (!isSame && !defineProperty(object, key, old)) isWhole = false;
    }
    const present = ownKeys(object);
    if (present.length !== keys.length) {
      for (const key of present) if (!keys.includes(key) && !deleteProperty(object, key)) isWhole = false;
    }
    return isWhole;
  }
}

const [requests, replies] = process.env.SHARKFUZZ_HOST.split(" ").map(Number);
delete process.env.SHARKFUZZ_HOST;
const filename = resolve(process.argv[2]);
const source = readFileSync(filename, "utf8");
const parameters = ["exports", "require", "module", "__filename", "__dirname"];
const program = compileFunction(source.replace(/^#!.*/, ""), parameters, { filename });
const input = openSync("/proc/self/fd/0", "r+");
const { stdout, stderr } = process;

let stdin = null;
defineProperty(process, "stdin", { configurable: true, enumerable: true, get: () => stdin || (stdin = openStdin()) });

/** Reads stdin as Node reads a file, but without the round trips to its threads. */
function openStdin() {
  const chunk = Buffer.allocUnsafeSlow(64 << 10);
  const deliver = () => {
    if (stream.destroyed) return;
    const length = readSync(0, chunk);
    stream.push(length ? Buffer.from(chunk.subarray(0, length)) : null);
  };
  const stream = new Readable({ highWaterMark: chunk.length, read: () => setImmediate(deliver) });
  return Object.assign(stream, { fd: 0 });
}

process.exit = (code) => {
  if (code !== undefined) process.exitCode = code;
  exit();
  throw EXIT;
};

// Checking every built-in object would take longer than a case, so only those that the source names are watched.
const words = new Set(source.match(/[\w$]+/g));
const reachesAny = ["__proto__", "getPrototypeOf", "constructor"].some((word) => source.includes(`.${word}`));
const watched = new Map();
const watch = (object) => Object(object) === object && !watched.has(object) && watched.set(object, new Watched(object));
for (const name of Object.getOwnPropertyNames(globalThis)) {
  if (name === "process" || !(words.has(name) || (reachesAny && /^(Array|Map|Number|Object|Set|String)$/.test(name)))) continue;
  watch(globalThis[name]);
  watch(Object(globalThis[name]).prototype);
}
watch(globalThis);
const processKeys = new Set(ownKeys(process));
const ownExit = process.exit;
const environment = words.has("env") ? { ...process.env } : null;

const load = createRequire(filename);
const loadedAtFirst = new Set(Object.keys(load.cache));
function requireAndWatch(name) {
  const exported = load(name);
  if (builtinModules.includes(name.replace(/^node:/, "")) && exported !== process) watch(exported);
  return exported;
}
Object.assign(requireAndWatch, load);

/** Undoes all that a case has changed, and returns whether that worked. */
function restore() {
  let isWhole = true;
  for (const it of watched.values()) isWhole = it.restore() && isWhole;
  for (const name in load.cache) if (!loadedAtFirst.has(name)) delete load.cache[name];
  for (const key of ownKeys(process)) if (!processKeys.has(key) && !deleteProperty(process, key)) isWhole = false;
  for (const event of ["exit", "beforeExit", "uncaughtException", "unhandledRejection"]) process.removeAllListeners(event);
  process.exit = ownExit;
  process.exitCode = undefined;
  if (environment) process.env = { ...environment };
  for (const stream of [stdout, stderr]) {
    delete stream.write;
    if (!stream.writable || stream.writableCorked) isWhole = false;
  }
  return isWhole;
}

const request = Buffer.from(new ArrayBuffer(64 << 10));
const numberAt = (at) => request.readUInt32LE(at);
let [length, at, count, deadline, started] = [0, 0, 0, 0n, 0n];
let hasExited = false;

function reply(isDirty) {
  writeSync(replies, new Uint32Array([count, isDirty, 0, 0]));
}

function writeRecord(code, isVoid) {
  const record = Buffer.alloc(24);
  MARK.copy(record);
  record[12] = code;
  record[14] = isVoid;
  record.writeUInt32LE(Number(BigInt.asUintN(32, (hrtime.bigint() - started) / 1000n)), 16);
  writeSync(1, record);
  writeSync(2, record);
}

function awaitRequest() {
  for (length = 0; length < 8 || length < numberAt(0); ) {
    const more = readSync(requests, request, length, request.length - length);
    if (!more) reallyExit(0);
    length += more;
  }
  [at, count, deadline] = [8, 0, hrtime.bigint() + 1000n * BigInt(numberAt(4))];
}

function beginCase() {
  if (at === length) awaitRequest();
  const start = at + 8 + numberAt(at);
  const args = request.toString("utf8", at + 8, start).split("\0").slice(0, -1);
  at = start + numberAt(at + 4);
  if (count > 0) {
    writeSync(input, request, start, at - start, 0);
    ftruncateSync(input, at - start);
  }
  // Node cannot seek, but a new descriptor is at the start, and gets the lowest number.
  try {
    closeSync(0);
  } catch {
    // The program has closed its stdin already.
  }
  if (openSync(`/proc/self/fd/${input}`, "r") !== 0) reallyExit(1);
  [stdin, hasExited, started] = [null, false, hrtime.bigint()];
  process.argv = [process.execPath, filename, ...args];
  process.on("beforeExit", () => setImmediate(endCase));
  process.on("uncaughtException", onUncaught);
  const module = { id: ".", path: dirname(filename), filename, exports: {}, require: requireAndWatch };
  requireAndWatch.main = module;
  program.call(module.exports, module.exports, requireAndWatch, module, filename, module.path);
}

function onUncaught(error) {
  if (hasExited || process.listenerCount("uncaughtException") > 1) return;
  // Only Node itself knows where a value that is no Error was thrown, so leave that to a fresh run.
  if (!types.isNativeError(error)) reallyExit(1);
  writeSync(2, `^\n\n${inspect(error).replace(/\n +at .*host\.cjs.*/g, "")}\n`);
  process.exitCode = 1;
  exit();
}

function hasTimers() {
  // Node before 17 cannot list its timers.
  if (!process.getActiveResourcesInfo) return words.has("setTimeout") || words.has("setInterval");
  return process.getActiveResourcesInfo().includes("Timeout");
}

/** The case ends here, though its code may run on for a moment. */
function exit() {
  if (hasExited) return;
  hasExited = true;
  const listeners = process.listeners("exit");
  try {
    for (const listener of listeners) listener.call(process, process.exitCode || 0);
  } catch (error) {
    if (error !== EXIT) reallyExit(1);
  }
  writeRecord(process.exitCode || 0, false);
  count++;
  if (stdin) stdin.destroy();
  if (hasTimers()) {
    reply(true);
    reallyExit(0);
  }
}

function endCase() {
  if (hasExited) writeRecord(0, true);
  else exit();
  const isDirty = !restore();
  if (isDirty || hrtime.bigint() > deadline) at = length;
  if (at === length) reply(isDirty);
  setImmediate(beginCase);
}

reply(false);
setImmediate(beginCase);
