import { Buffer } from 'node:buffer';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { stdout } from 'node:process';

export type Reply = readonly [status: number, body: unknown];
/** The body is whatever the handler says it is: a peer spends no time on validation. */
type Handler = (id: string, body: never) => Reply | Promise<Reply>;

/** JSON on bare `node:http`, so that no web framework slows a peer. A route is `METHOD /path/{id}`. */
export function serve(name: string, routes: Record<string, Handler>): void {
  const table = Object.entries(routes).map(([route, handle]) => {
    const pattern = route.replace(' ', ' /api/v1').replace('{id}', '([\\w-]+)');
    return { pattern: new RegExp(`^${pattern}(?:\\?|$)`), handle };
  });

  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', async () => {
      const [status, body] = await answer(`${request.method} ${request.url}`, chunks);
      response.statusCode = status;
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    });
  });

  async function answer(route: string, chunks: Buffer[]): Promise<Reply> {
    try {
      const body = JSON.parse(Buffer.concat(chunks).toString() || '{}') as never;
      for (const { pattern, handle } of table) {
        const match = pattern.exec(route);
        if (match) return await handle(match[1] ?? '', body);
      }
      return [404, { detail: 'No such route' }];
    } catch (error) {
      return [500, { detail: String(error) }];
    }
  }

  server.listen(0, '127.0.0.1', () => {
    const { port } = server.address() as AddressInfo;
    stdout.write(`${name} is listening on http://127.0.0.1:${port}\n`);
  });
}
