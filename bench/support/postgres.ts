import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { withFolder } from './folder.ts';
import { cpuMsOfChildren } from './meter.ts';
import { withProgram } from './server.ts';

const debian = '/usr/lib/postgresql';

/** Durability is left at its default, which is full. */
const tuning = {
  shared_buffers: '256MB',
  // No checkpoint falls inside a run.
  max_wal_size: '4GB',
  // The tables are too new to have statistics, and a plan made while they were empty would be kept.
  enable_seqscan: 'off',
  jit: 'off',
  unix_socket_directories: '',
};

/** The folder of `initdb` and `postgres`: on the PATH, or else the newest of Debian's. */
export function findPostgres(): string | undefined {
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => +b - +a) : [];
  return [
    ...(process.env['PATH'] ?? '').split(delimiter),
    ...versions.map((version) => join(debian, version, 'bin')),
  ].find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));
}

/** Postgres refuses to run as root. */
function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Runs a new, empty Postgres on loopback for as long as `use` takes. */
export const withPostgres = <T>(
  programs: string,
  use: (postgres: { url: string; cpuMs(): number }) => Promise<T>,
): Promise<T> =>
  withFolder(async (folder) => {
    const user = unprivileged();
    const password = randomBytes(16).toString('hex');
    writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
    if (user) chownSync(folder, user.uid, user.gid);
    const options = { cwd: folder, env: { LC_ALL: 'C' }, ...user };
    const setUp = '-D data -U bench -E UTF8 -A scram-sha-256 --pwfile password --no-sync';
    execFileSync(join(programs, 'initdb'), setUp.split(' '), options);

    const port = await freePort();
    const settings = Object.entries({ listen_addresses: '127.0.0.1', port, ...tuning });
    const args = ['-D', 'data', ...settings.map(([name, value]) => `--${name}=${value}`)];
    const ready = { pattern: /ready to accept connections/, on: 'stderr' } as const;
    const url = `postgresql://bench:${password}@127.0.0.1:${port}/postgres?sslmode=disable`;
    return withProgram(
      { file: join(programs, 'postgres'), args, options, ready, abort: 'SIGQUIT' },
      (pid) => use({ url, cpuMs: () => cpuMsOfChildren(pid) }),
    );
  });
