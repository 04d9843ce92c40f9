import type { ServerResponse } from 'node:http';

/** Of a connection on which nothing moves, because its client has stopped reading. */
const longestStallMs = 60_000;

/**
 * Sends a body as fast as the client takes it. Unlike `pipeline`, it tells the source that the
 * client has gone even while the source has nothing to give.
 */
export async function streamBody(
  body: AsyncIterable<Uint8Array>,
  response: ServerResponse,
  stopping: AbortSignal,
): Promise<void> {
  const { socket, method } = response.req;
  const chunks = body[Symbol.asyncIterator]();
  let resume: (() => void) | undefined;
  const release = (): void => {
    chunks.return?.().catch(() => undefined);
    resume?.();
  };
  // The socket's event, since a response that waits behind another on its connection has none.
  socket.setMaxListeners(0).once('close', release);
  response.on('drain', () => resume?.());
  response.setTimeout(longestStallMs).flushHeaders();
  try {
    while (method !== 'HEAD' && !socket.destroyed) {
      const chunk = await chunks.next();
      if (chunk.done) break;
      const isFull = !response.write(chunk.value) && socket.writable;
      if (isFull) await new Promise<void>((resolve) => (resume = resolve));
    }
    response.end(() => {
      // Its headers went out too early to say so, and an idle connection would hold up the drain.
      if (stopping.aborted) socket.destroySoon();
    });
  } catch {
    // Breaking the connection is all that can tell the client.
    response.destroy();
  } finally {
    socket.off('close', release);
    release();
  }
}
