import { z } from 'zod';
import type { Catalog } from '../kernel/slices/catalog.ts';
import type { Query } from '../kernel/slices/query.ts';
import { kernelRefusals } from '../kernel/slices/refusal.ts';
import type { Upload } from '../kernel/slices/upload.ts';
import { commandHeaders, longestWaitSeconds } from './command-headers.ts';
import { bodySchemaOf, isCreate, successStatusOf, type RoutedCommand } from './command-route.ts';
import { tokenDescription, tokenHeader } from './consistency-token.ts';
import { pathParametersOf, splitRoute } from './exchange.ts';
import { eventStreamType } from './live/event-stream.ts';
import { resumeHeader } from './live/live-queries.ts';
import { problemDetails, statusOf } from './problems.ts';
import { parameterSchema, routesOf, type DeclaredRoute } from './routes.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Sentences = Readonly<Record<string, string>>;

interface Particulars {
  readonly parameters: object[];
  readonly requestBody?: object;
  readonly successes: object;
  readonly refusals: Sentences;
}

const audiences = {
  signedIn: 'For anyone with a token.',
  owner: 'For the owner and staff, and to read for those it is shared with. Anyone else gets 404.',
  staff: 'For staff: the token needs the role `operator`.',
};

const description = `Money is in ISO 4217 minor units. Dates are local to the offer; \`from\` is included and \`to\` is not.
Reading one resource shows every acknowledged command on it, while lists and search may lag a moment.
Errors are RFC 9457 problems with a stable \`code\`. Locally, \`waybill token --sub NAME\` prints a token.`;

export function openApiDocument(catalog: Catalog): object {
  const health = { 200: answer('The app is serving.', z.object({ status: z.literal('ok') })) };
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routesOf(catalog)) {
    const { method, path } = splitRoute(route.declared.route);
    (paths[path] ??= {})[method.toLowerCase()] = operationOf(route);
  }
  paths['/health'] = {
    get: {
      operationId: 'getHealth',
      summary: 'Check health',
      tags: ['Operations'],
      security: [],
      responses: health,
    },
  };
  return {
    openapi: '3.1.0',
    info: {
      title: 'Waybill',
      version: '1',
      description,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [{ url: '/' }],
    tags: catalog.contexts.map(({ name }) => ({ name })),
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
      schemas: { Problem: jsonSchema(problemDetails, 'output') },
    },
  };
}

function operationOf({ context, declared }: DeclaredRoute): object {
  const { name, route, summary, access } = declared;
  const { parameters, requestBody, successes, refusals } =
    declared.kind === 'command'
      ? ofCommand(declared)
      : declared.kind === 'query'
        ? ofQuery(declared)
        : ofUpload(declared);
  const inPath = pathParametersOf(route).map((name) => {
    return { name, in: 'path', required: true, schema: jsonSchema(parameterSchema(name), 'input') };
  });
  const problems = problemsOf({
    invalid: 'See `errors`.',
    unauthenticated: 'The token is missing or not accepted.',
    ...(access === 'staff' && { forbidden: 'The caller is not staff.' }),
    ...(inPath.length > 0 && { not_found: kernelRefusals.not_found }),
    ...refusals,
    ...declared.refusals,
    unavailable: 'Try again after `Retry-After`.',
  });
  return {
    operationId: name.replace(/[.-](\w)/g, (_, initial: string) => initial.toUpperCase()),
    summary,
    description: audiences[access],
    tags: [context],
    parameters: [...inPath, ...parameters],
    requestBody,
    responses: { ...successes, ...problems },
  };
}

function ofCommand(command: RoutedCommand): Particulars {
  const { settles, staffOnly, shedsBehind } = command;
  const parameters = Object.entries(commandHeaders).map(([name, { description, pattern }]) =>
    header(name, description, pattern.source),
  );
  if (settles) {
    parameters.push(
      header(
        'Prefer',
        `\`wait=N\` waits up to N seconds (at most ${longestWaitSeconds}) for the outcome.`,
      ),
    );
  }
  const accepted = z.looseObject({ id: z.string(), version: z.int(), ...command.answer?.shape });
  const headers = {
    [tokenHeader]: {
      description: 'Send it with a query to see this write',
      schema: { type: 'string' },
    },
    'Idempotent-Replayed': { description: '`true` on a repeat', schema: { type: 'string' } },
    ...(isCreate(command) && { Location: { schema: { type: 'string' } } }),
  };
  const meaning = command.continues ? 'Stored; the work goes on.' : 'Done.';
  const { id_taken, version_mismatch, idempotency_key_reused } = kernelRefusals;
  return {
    parameters,
    requestBody: {
      required: true,
      content: {
        'application/json': { schema: outsidePath(command.route, bodySchemaOf(command)) },
      },
    },
    successes: {
      ...(settles && {
        200: { ...answer('Settled within the wait.', settles.show.output), headers },
      }),
      [successStatusOf(command)]: { ...answer(meaning, accepted), headers },
    },
    refusals: {
      malformed: 'The body is not JSON.',
      ...(command.access === 'owner' && { forbidden: kernelRefusals.forbidden }),
      ...(staffOnly && { forbidden: `Only staff may set ${staffOnly.join(' or ')}.` }),
      ...(isCreate(command) && { id_taken }),
      ...(command.unique && { value_taken: `This ${command.unique.field} is taken.` }),
      version_mismatch,
      too_large: 'The body is over 64 KB.',
      unsupported_media_type: 'The body must be `application/json`.',
      idempotency_key_reused,
      ...(shedsBehind && { overloaded: kernelRefusals.overloaded }),
    },
  };
}

function ofQuery({ route, input, inHeaders, output, csv, live }: Query): Particulars {
  const isLive = live !== false;
  const content = {
    'application/json': { schema: jsonSchema(output, 'output') },
    ...(isLive && {
      [eventStreamType]: {
        schema: { type: 'string', description: 'The same JSON as `data:`, now and at each change' },
      },
    }),
    ...(csv && {
      'text/csv': {
        schema: { type: 'string', description: `Every page: ${csv.columns.join(', ')}` },
      },
    }),
  };
  return {
    parameters: [
      ...parametersOf(route, input, inHeaders),
      header(tokenHeader, tokenDescription),
      ...(isLive
        ? [
            header(
              resumeHeader,
              'Resumes an event stream: the value with this `id:` is not sent again.',
            ),
          ]
        : []),
    ],
    successes: { 200: { description: 'Found.', content } },
    refusals: isLive
      ? {
          rate_limited: 'The caller has too many event streams open.',
          overloaded: 'The instance has too many event streams open.',
        }
      : {},
  };
}

function ofUpload({ route, input, output, accepts, mostBytes }: Upload): Particulars {
  return {
    parameters: parametersOf(route, input),
    requestBody: { required: true, content: { [accepts]: { schema: { type: 'string' } } } },
    successes: { 202: answer('Stored; the work goes on.', output) },
    refusals: {
      too_large: `The body is over ${mostBytes} bytes.`,
      unsupported_media_type: `The body must be \`${accepts}\`.`,
    },
  };
}

function header(name: string, description: string, pattern?: string): object {
  return { name, in: 'header', description, schema: { type: 'string', pattern } };
}

function parametersOf(
  route: string,
  input: z.ZodObject,
  inHeaders: Query['inHeaders'] = {},
): object[] {
  const { properties = {}, required = [] } = outsidePath(route, input);
  return Object.entries(properties).map(([name, schema]) => {
    const place =
      name in inHeaders ? { name: inHeaders[name], in: 'header' } : { name, in: 'query' };
    return { ...place, required: required.includes(name), schema };
  });
}

/** An input's schema, less the fields that the path gives. */
function outsidePath(route: string, input: z.ZodObject): JsonSchema {
  const isOutside = (name: string): boolean => !pathParametersOf(route).includes(name);
  const { properties = {}, required, ...schema } = jsonSchema(input, 'input');
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => isOutside(name))),
    required: required?.filter(isOutside),
  };
}

function problemsOf(sentences: Sentences): Record<number, object> {
  const lines: Record<number, string[]> = {};
  for (const [code, sentence] of Object.entries(sentences)) {
    (lines[statusOf(code)] ??= []).push(`\`${code}\`: ${sentence}`);
  }
  const content = {
    'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } },
  };
  return Object.fromEntries(
    Object.entries(lines).map(([status, codes]) => [
      status,
      { description: codes.join('\n\n'), content },
    ]),
  );
}

function answer(description: string, schema: z.ZodType): object {
  return { description, content: { 'application/json': { schema: jsonSchema(schema, 'output') } } };
}

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema: part }) {
      // The format says it better, and example generators make nonsense of the pattern.
      if (part.format) delete part.pattern;
      if (io === 'output' && part.additionalProperties === false) delete part.additionalProperties;
      if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
      if (io === 'output' && part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
    },
  });
  return converted;
}
