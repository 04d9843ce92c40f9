import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Api } from './api.ts';
import { withServer, type Server } from './server.ts';

const cli = fileURLToPath(new URL('../../dist/local/cli.js', import.meta.url));
const pollMs = 20;
const stalledAfterMs = 120_000;

export interface Waybill extends Pick<Server, 'peakMegabytes'> {
  readonly staff: Api;
  readonly customer: Api;
  /** The sandbox gateway's settlement file. Absent for a server that runs elsewhere. */
  sandboxSettlement?(): Promise<string>;
}

interface Status {
  readonly idle: boolean;
  readonly deadLetters: number;
}

/** Runs `waybill start` on an empty data folder for as long as `use` takes. */
export function withWaybill<T>(use: (waybill: Waybill) => Promise<T>): Promise<T> {
  if (!existsSync(cli)) throw new Error('Waybill is not built yet. Run `npm run build` first.');
  return withServer([cli, 'start'], async ({ url, context, peakMegabytes }) => {
    const outputOf = async (...args: string[]) => {
      const options = { ...context, maxBuffer: Infinity };
      return (await promisify(execFile)(process.execPath, [cli, ...args], options)).stdout;
    };
    const caller = async (...claims: string[]) =>
      new Api(url, (await outputOf('token', ...claims)).trim());
    const [staff, customer] = await Promise.all([
      caller('--sub', 'staff', '--role', 'operator'),
      caller('--sub', 'customer'),
    ]);
    const sandboxSettlement = () => outputOf('sandbox-settlement');
    return use({ staff, customer, peakMegabytes, sandboxSettlement });
  });
}

/** Waits for as long as the work left keeps changing. */
export async function untilIdle({ staff }: Waybill): Promise<Status> {
  let last = { workLeft: '', since: 0 };
  for (;;) {
    const status = await staff.get<Status>('/ops/status');
    if (status.idle) return status;
    const workLeft = JSON.stringify(status, (key, value) =>
      key === 'oldestAgeMs' ? undefined : value,
    );
    if (workLeft !== last.workLeft) last = { workLeft, since: performance.now() };
    if (performance.now() - last.since > stalledAfterMs) {
      throw new Error(`Waybill is not idle and makes no progress: ${workLeft}`);
    }
    await sleep(pollMs);
  }
}
