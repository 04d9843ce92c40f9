import { readdirSync, readFileSync } from 'node:fs';
import { sum } from './numbers.ts';

/** What a server has used so far. Only Linux tells: elsewhere the figures are NaN. */
export interface Meter {
  cpuMs(): number;
  /** Resident memory at its highest. */
  peakMegabytes(): number;
}

export const unmetered: Meter = { cpuMs: () => NaN, peakMegabytes: () => NaN };

/** A process or a thread may end between being listed and being read. */
function textOf(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

const cpuMsOf = (task: string): number => Number(textOf(`${task}/schedstat`).split(' ')[0]) / 1e6;

const fieldOf = (pid: number | string, name: string): number =>
  Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(textOf(`${pid}/status`))?.[1]);

/** Of one process, with all its threads. */
export function meterOf(pid: number): Meter {
  if (process.platform !== 'linux') return unmetered;
  return {
    cpuMs: () => sum(readdirSync(`/proc/${pid}/task`).map((id) => cpuMsOf(`${pid}/task/${id}`))),
    peakMegabytes: () => (fieldOf(pid, 'VmHWM') * 1024) / 1e6,
  };
}

export function cpuMsOfChildren(parent: number): number {
  if (process.platform !== 'linux') return NaN;
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return sum(pids.filter((pid) => fieldOf(pid, 'PPid') === parent).map(cpuMsOf));
}
