import { text } from 'node:stream/consumers';
import type { Request } from './exchange.ts';
import { Problem } from './problems.ts';

const mostJsonBytes = 64 * 1024;

/** No body at all counts as `{}`. */
export async function readJson(request: Request): Promise<unknown> {
  const { headers } = request;
  const length = headers.get('content-length');
  if (length === '0' || (length === null && headers.get('content-type') === null)) return {};
  checkHeaders(request, 'application/json', mostJsonBytes);
  try {
    return JSON.parse(
      await (length === null ? text(counted(request, mostJsonBytes)) : request.text()),
    );
  } catch (error) {
    if (error instanceof Problem) throw error;
    // The parser's own message would quote the body, which may be personal.
    const detail = 'The body is not valid JSON.';
    throw new Problem('malformed', detail, { errors: [{ pointer: '', detail }] });
  }
}

/** Refuses a wrong type or a declared excess at once, and any other excess as soon as it arrives. */
export function streamedBody(
  request: Request,
  type: string,
  mostBytes: number,
): AsyncIterable<Uint8Array> {
  checkHeaders(request, type, mostBytes);
  return counted(request, mostBytes);
}

function checkHeaders({ headers }: Request, type: string, mostBytes: number): void {
  if (headers.get('content-type')?.split(';', 1)[0]?.trim().toLowerCase() !== type) {
    throw new Problem('unsupported_media_type', `Send the body with "Content-Type: ${type}".`);
  }
  checkSize(Number(headers.get('content-length')), mostBytes);
}

async function* counted({ body }: Request, mostBytes: number): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of body ?? []) {
    checkSize((bytes += chunk.length), mostBytes);
    yield chunk;
  }
}

function checkSize(bytes: number, mostBytes: number): void {
  if (bytes > mostBytes) {
    throw new Problem('too_large', `This body may have at most ${mostBytes} bytes.`);
  }
}
