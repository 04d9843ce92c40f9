import { app } from '@azure/functions';
import { createApi, methods } from '../http/api.ts';
import { LiveQueries } from '../http/live/live-queries.ts';
import type { Issuer } from '../http/tokens.ts';
import type { Kernel } from '../kernel/kernel.ts';

/** One function for every route, so that routing, 404 and 405 are the same on every host. */
export function registerHttp(kernel: Kernel, issuer: Issuer, hashKey: string): void {
  const live = new LiveQueries(kernel);
  const api = createApi(kernel, issuer, hashKey, live);
  app.hook.appTerminate(() => {
    live.stop();
  });
  // Without it, Azure's host holds a body back until it is whole. The library opens a server for this
  // when a host asks for its capabilities, which the embedded host never does.
  app.setup({ enableHttpStream: true });
  app.http('http', {
    route: '{*path}',
    methods: [...methods],
    // The API checks bearer tokens itself.
    authLevel: 'anonymous',
    handler: (request, { traceContext }) => api(request, traceContext?.traceParent),
  });
}
