import { createServer, type IncomingMessage } from 'node:http';
import { anyLoopbackPort, loopback } from '../stand-ins/loopback.ts';

export type Answer = readonly [status: number, body: object] | 'hang up';

export async function startJsonServer(
  answer: (request: IncomingMessage) => Answer | Promise<Answer>,
) {
  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const answered = await Promise.resolve(answer(request)).catch((error: unknown) => {
      if (request.complete) throw error;
      return 'hang up' as const;
    });
    if (answered === 'hang up') return void response.destroy();
    response.writeHead(answered[0], { 'content-type': 'application/json' });
    response.end(JSON.stringify(answered[1]));
  });
  const { host, close } = await loopback(server.listen(anyLoopbackPort));
  return { url: `http://${host}`, close };
}
