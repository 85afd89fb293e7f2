// Runs a program and samples the CPU time and memory of it and of every process below it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const HAS_PROC = existsSync('/proc/self/smaps_rollup');
const SAMPLE_MS = HAS_PROC ? 50 : 250;
const SAMPLES_PER_MEMORY_READING = 8;
const TICKS_PER_SECOND = 100;

function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return undefined;
  }
}

/** Memory is the proportional set size, which counts a shared page once among its users. */
function processesFromProc() {
  return readdirSync('/proc').flatMap((pid) => {
    const stat = /^\d/.test(pid) && procFile(pid, 'stat');
    if (!stat) return [];
    const [, parent, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const seconds = (Number(fields[9]) + Number(fields[10])) / TICKS_PER_SECOND;
    return {
      pid,
      parent,
      seconds,
      kilobytes: () => Number(procFile(pid, 'smaps_rollup')?.match(/Pss: +(\d+)/)?.[1] ?? 0),
    };
  });
}

/** Memory is the resident set size, which overstates a tree whose processes share pages. */
function processesFromPs() {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,time='], { encoding: 'utf8' });
  return table
    .trim()
    .split('\n')
    .map((row) => {
      const [pid, parent, resident, time] = row.trim().split(/\s+/);
      const seconds = time.split(':').reduce((total, part) => total * 60 + Number(part), 0);
      return { pid, parent, seconds, kilobytes: () => Number(resident) };
    });
}

/** `onMemory` is told the memory and the CPU time so far, a few times a second. */
export async function measureProgram(command, args, env = {}, onMemory = undefined) {
  const began = performance.now();
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'], env: { ...process.env, ...env } });
  const complaints = [];
  child.stderr.on('data', (chunk) => complaints.push(chunk));

  const cpuByPid = new Map([[String(child.pid), 0]]);
  const cpuSeconds = () => [...cpuByPid.values()].reduce((total, seconds) => total + seconds);
  let peakKilobytes = 0;
  let samples = 0;
  const sampler = setInterval(() => {
    const readsMemory = samples++ % SAMPLES_PER_MEMORY_READING === 0;
    let kilobytes = 0;
    for (const entry of HAS_PROC ? processesFromProc() : processesFromPs()) {
      if (!cpuByPid.has(entry.pid) && !cpuByPid.has(entry.parent)) continue;
      cpuByPid.set(entry.pid, entry.seconds);
      if (readsMemory) kilobytes += entry.kilobytes();
    }
    peakKilobytes = Math.max(peakKilobytes, kilobytes);
    if (readsMemory) onMemory?.({ megabytes: kilobytes / 1024, cpuSeconds: cpuSeconds() });
  }, SAMPLE_MS);

  const [code] = await once(child, 'close').finally(() => clearInterval(sampler));
  if (code !== 0) throw new Error(`${args[0]} exited with ${code}:\n${Buffer.concat(complaints)}`);
  return {
    seconds: (performance.now() - began) / 1000,
    cpuSeconds: cpuSeconds(),
    peakMegabytes: peakKilobytes / 1024,
  };
}

/** For a program that goes on running. The function that it returns gives the cost since then. */
export function watchTree(pid) {
  const cpuByPid = new Map([[String(pid), 0]]);
  let peakKilobytes = 0;
  function sample() {
    let kilobytes = 0;
    for (const entry of HAS_PROC ? processesFromProc() : processesFromPs()) {
      if (!cpuByPid.has(entry.pid) && !cpuByPid.has(entry.parent)) continue;
      cpuByPid.set(entry.pid, entry.seconds);
      kilobytes += entry.kilobytes();
    }
    peakKilobytes = Math.max(peakKilobytes, kilobytes);
    return [...cpuByPid.values()].reduce((total, seconds) => total + seconds);
  }
  // A child may be listed before its parent.
  sample();
  const before = sample();
  const sampler = setInterval(sample, SAMPLE_MS * SAMPLES_PER_MEMORY_READING);
  return () => {
    clearInterval(sampler);
    return { cpuSeconds: sample() - before, peakMegabytes: peakKilobytes / 1024 };
  };
}
