import { randomUUID } from 'node:crypto';
import createRouter, { type FindResult, type HTTPMethod, type HTTPVersion } from 'find-my-way';
import type { Kernel } from '../kernel/kernel.ts';
import type { Access } from '../kernel/slices/access.ts';
import type { Trace } from '../kernel/slices/events.ts';
import { compiled } from '../kernel/support/compiled.ts';
import { UnavailableError } from '../kernel/support/errors.ts';
import { record, SpanKind, traced } from '../kernel/telemetry.ts';
import { commandRoute } from './command-route.ts';
import { splitRoute, type Call, type Request, type Response } from './exchange.ts';
import { Intake } from './intake.ts';
import { LiveQueries } from './live/live-queries.ts';
import { problem, Problem, refusalProblem } from './problems.ts';
import { publicPages } from './public-pages.ts';
import { queryRoute } from './query-route.ts';
import { parameterSchema, routesOf } from './routes.ts';
import { Tokens, type Issuer } from './tokens.ts';
import { uploadRoute } from './upload-route.ts';

type Handling =
  | { readonly access: 'public'; answer(request: Request): Response | Promise<Response> }
  | { readonly access: Access; answer(call: Call): Promise<Response> };

type Endpoint = Handling & { readonly route: string };
type Found = FindResult<HTTPVersion.V1>;

export const methods = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;

/** The whole HTTP surface, from the slices' declarations. */
export function createApi(
  kernel: Kernel,
  issuer: Issuer,
  hashKey: string,
  live = new LiveQueries(kernel),
): (request: Request, hostTraceparent?: string) => Promise<Response> {
  const tokens = new Tokens(issuer);
  const intake = new Intake();
  const router = createRouter({ ignoreTrailingSlash: true, maxParamLength: 1024 });
  const add = (method: string, path: string, handling: Handling): void => {
    const endpoint: Endpoint = { ...handling, route: `${method} ${path}` };
    const verbs = (method === 'GET' ? ['GET', 'HEAD'] : [method]) as HTTPMethod[];
    router.on(verbs, path.replace(/\{(\w+)\}/g, ':$1'), () => undefined, endpoint);
  };
  for (const [path, answer] of Object.entries(publicPages(kernel.catalog, issuer))) {
    add('GET', path, { access: 'public', answer });
  }
  for (const { declared } of routesOf(kernel.catalog)) {
    const { method, path } = splitRoute(declared.route);
    const answer =
      declared.kind === 'command'
        ? commandRoute(declared, kernel, hashKey)
        : declared.kind === 'query'
          ? queryRoute(declared, kernel, live)
          : uploadRoute(declared, kernel);
    add(method, path, { access: declared.access, answer });
  }

  function unrouted(target: string): Response {
    const allow = methods.filter((method) => router.find(method, target)).join(', ');
    return allow
      ? problem('method_not_allowed', `This path takes ${allow}.`, { headers: { allow } })
      : problem('not_found', 'There is no such route.');
  }

  async function answer(request: Request, found: Found, trace: Trace): Promise<Response> {
    const endpoint = found.store as Endpoint;
    if (endpoint.access === 'public') return endpoint.answer(request);
    const share = intake.admit(request);
    if (share === undefined) return problem('overloaded', 'Too many requests are in progress.');
    try {
      return await answerCaller(request, found, endpoint, trace);
    } finally {
      intake.release(share);
    }
  }

  async function answerCaller(
    request: Request,
    found: Found,
    endpoint: Exclude<Handling, { access: 'public' }>,
    trace: Trace,
  ): Promise<Response> {
    const authorization = request.headers.get('authorization');
    const { caller, expiresAt } = await tokens.bearerOf(authorization, Date.now());
    if (endpoint.access === 'staff' && !caller.isStaff) {
      return problem('forbidden', 'Only staff may do this.');
    }
    const { params: parameters, searchParams: searchParameters } = found;
    for (const name in parameters) {
      const { success } = compiled(parameterSchema(name)).safeParse(parameters[name]);
      if (!success) throw refusalProblem({ code: 'not_found', detail: undefined });
    }
    return endpoint.answer({ request, parameters, searchParameters, caller, expiresAt, trace });
  }

  function failure(error: unknown, { correlationId }: Trace): Response {
    if (error instanceof Problem) return error.response;
    kernel.log.error(
      { serviceId: 'http', correlationId, eventId: null, err: error },
      'A request failed',
    );
    return error instanceof UnavailableError
      ? problem('unavailable', 'The outcome is unknown. Try again with the same Idempotency-Key.')
      : problem('internal', `Something went wrong. The correlation id is ${correlationId}.`);
  }

  return (request, hostTraceparent) => {
    const target = request.url.slice(request.url.indexOf('/', 'https://'.length));
    const found = router.find(request.method as HTTPMethod, target);
    // The route, not the URL, which may hold users' text.
    const name = found ? (found.store as Endpoint).route : request.method;
    // A host that reports the request itself has the server span already.
    const kind = hostTraceparent ? SpanKind.INTERNAL : SpanKind.SERVER;
    const parent = hostTraceparent ?? request.headers.get('traceparent') ?? undefined;

    return traced(name, kind, parent, async (traceparent, span) => {
      const correlationId = correlationIdOf(request);
      const trace = { correlationId, causationId: null, traceparent };
      const response = found
        ? await answer(request, found, trace).catch((error: unknown) => failure(error, trace))
        : unrouted(target);
      const { status, headers } = response;
      headers['x-correlation-id'] = correlationId;
      headers['x-content-type-options'] = 'nosniff';
      headers['cache-control'] ??= 'no-store';
      span.setAttributes({
        'http.response.status_code': status,
        'waybill.correlation_id': correlationId,
      });
      record('waybill.http.responses', 1, { status_class: `${Math.floor(status / 100)}xx` });
      return response;
    });
  };
}

function correlationIdOf({ headers }: Request): string {
  const given = headers.get('x-correlation-id') ?? '';
  return /^[\w.-]{1,128}$/.test(given) ? given : randomUUID();
}
