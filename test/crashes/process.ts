import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const program = fileURLToPath(new URL('../../dist/local/cli.js', import.meta.url));

export type Settings = Record<string, string> & { DATA_DIR: string };

const children = new Set<ChildProcess>();
process.once('exit', () => children.forEach((child) => child.kill('SIGKILL')));

/** Runs the built command line, with these settings and none from outside. */
export function launch(args: string[], settings: Settings, nodeFlags: string[] = []) {
  const child = spawn(process.execPath, [...nodeFlags, program, ...args], {
    env: { PORT: '0', ...settings },
    stdio: ['ignore', 'pipe', 'pipe', nodeFlags.length > 0 ? 'ipc' : 'ignore'],
  });
  children.add(child);
  let printed = '';
  let announce!: (url: string | undefined) => void;
  /** Undefined if it ends first. */
  const listening = new Promise<string | undefined>((resolve) => (announce = resolve));
  for (const output of [child.stdout, child.stderr]) {
    output?.setEncoding('utf8').on('data', (text: string) => {
      const url = /listening on (\S+)\n/.exec(text)?.[1];
      if (url) announce(url);
      printed = (printed + text).slice(-20_000);
    });
  }
  const ended = once(child, 'close').then(() => {
    children.delete(child);
    announce(undefined);
    return { code: child.exitCode, printed };
  });
  function end(signal: NodeJS.Signals) {
    child.kill(signal);
    return ended;
  }
  return { child, listening, ended, end };
}

export type Launched = ReturnType<typeof launch>;

export async function urlOf({ listening, ended }: Launched): Promise<string> {
  const url = await listening;
  if (url === undefined) throw new Error(`Waybill did not start:\n${(await ended).printed}`);
  return url;
}
