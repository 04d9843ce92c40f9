import { execSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from './peers/package.json' with { type: 'json' };
import { Api } from './support/api.ts';
import { withServer, type Server } from './support/server.ts';

const home = join(import.meta.dirname, 'peers');
/** Peers check no token, but are sent one of a JWT's length, so that the requests weigh the same. */
const token = randomBytes(300).toString('base64url');
let built = false;

export function withPeer<T>(
  name: 'emmett' | 'dbos' | 'echo',
  use: (api: Api, server: Server) => Promise<T>,
  { folder, args = [] }: { folder?: string; args?: readonly string[] } = {},
): Promise<T> {
  if (!built) build();
  const program = join(home, 'dist', `${name}.js`);
  return withServer(
    ['--no-deprecation', program, ...args],
    (peer) => use(new Api(peer.url, token), peer),
    folder,
  );
}

/** Peers run compiled, as Waybill does: a TypeScript loader would add to their memory. */
function build(): void {
  const run = (command: string) => execSync(command, { cwd: home, stdio: 'inherit' });
  const needed = ['.package-lock.json', ...Object.keys(manifest.dependencies)];
  if (!needed.every((name) => existsSync(join(home, 'node_modules', name)))) {
    console.log('Installing the peers, once. Compiling SQLite for them can take a few minutes.');
    run('npm ci');
  }
  run('npm run --silent build');
  built = true;
}
