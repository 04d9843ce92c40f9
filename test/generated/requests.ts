import fc from 'fast-check';
import { farPeriods, oddEncodings, oddHeaders, oddKeys, oddTexts, oddValue } from './odd-values.ts';
import { parametersIn, type Operation, type Schema } from './spec.ts';

type Fields = Record<string, unknown>;

/** What the document cannot say: which values name something that exists, or fit together. */
export interface Knowledge {
  /** Fields to give, even if they are optional. */
  readonly given: Fields;
  valueOf(name: string): unknown;
  /** Real values that may be out of place here, such as another list's cursor. */
  othersFor(name: string): unknown[];
}

export interface Draft {
  readonly path: Fields;
  readonly query: Fields;
  readonly body?: unknown;
  readonly headers?: Record<string, string>;
}

/** Goes into a URL as it is. */
class Encoded {
  readonly text: string;
  constructor(text: string) {
    this.text = text;
  }
}

function plainValue(schema: Schema, name: string, known: Knowledge): unknown {
  const [branch] = schema.oneOf ?? schema.anyOf ?? [];
  const value = schema.const ?? known.valueOf(name);
  if (value !== undefined) return value;
  if (branch) return plainValue(branch, name, known);
  if (schema.format === 'uri') throw new Error(`"${name}" needs a URL on a server of the test's.`);
  if (schema.type === 'array') return [plainValue(schema.items ?? {}, '', known)];
  if (schema.type === 'object') return plainFields(schema, known);
  const least = schema.type === 'string' ? 'text' : Math.max(1, schema.minimum ?? 1);
  return schema.default ?? schema.enum?.[0] ?? schema.example ?? least;
}

function plainFields({ properties = {}, required = [] }: Schema, known: Knowledge): Fields {
  return Object.fromEntries(
    Object.entries(properties)
      .filter(([name]) => required.includes(name) || name in known.given)
      .map(([name, schema]) => [name, plainValue(schema, name, known)]),
  );
}

/** The plain value with one thing changed, at any depth. It may still be valid. */
function twisted(schema: Schema, name: string, known: Knowledge): fc.Arbitrary<unknown> {
  const branches = schema.oneOf ?? schema.anyOf;
  if (branches) return fc.oneof(...branches.map((branch) => twisted(branch, name, known)));
  const plain = plainValue(schema, name, known);
  const odd = oddValue(schema, name, plain);
  if (schema.type === 'object') return mostly(twistedFields(schema, known), odd);
  if (schema.type === 'array') {
    const { items = {}, maxItems = 100 } = schema;
    const counts = fc.constantFrom(0, 2, maxItems, maxItems + 1);
    const repeated = counts.map((count) => Array<unknown>(count).fill((plain as unknown[])[0]));
    return mostly(fc.tuple(twisted(items, '', known)), fc.oneof(repeated, odd));
  }
  const others = known.othersFor(name);
  return others.length > 0 ? fc.oneof(odd, fc.constantFrom(...others)) : odd;
}

function twistedFields(schema: Schema, known: Knowledge): fc.Arbitrary<Fields> {
  const { properties = {}, additionalProperties: rest } = schema;
  const plain = plainFields(schema, known);
  const changes: fc.Arbitrary<Fields>[] = Object.entries(properties).map(([name, field]) =>
    mostly(twisted(field, name, known), fc.constant(undefined)).map((value) => ({ [name]: value })),
  );
  const [start, end] = 'startsAt' in properties ? ['startsAt', 'endsAt'] : ['from', 'to'];
  const periods = farPeriods[properties[end]?.format ?? ''];
  if (periods) {
    changes.push(fc.constantFrom(...periods).map(([from, to]) => ({ [start]: from, [end]: to })));
  }
  const extra = fc
    .tuple(
      fc.constantFrom(...oddKeys),
      typeof rest === 'object' ? twisted(rest, '', known) : fc.constantFrom<unknown>('a', {}),
    )
    .map(([key, value]) => ({ [key]: value }));
  const change = changes.length > 0 ? mostly(fc.oneof(...changes), extra) : extra;
  return change.map((changed) => ({ ...plain, ...changed }));
}

function mostly<Value>(usual: fc.Arbitrary<Value>, rare: fc.Arbitrary<Value>) {
  return fc.oneof({ weight: 9, arbitrary: usual }, { weight: 1, arbitrary: rare });
}

export const bodySchemaOf = ({ requestBody }: Operation) =>
  requestBody?.content['application/json']?.schema;

export function plainDraft(operation: Operation, known: Knowledge): Draft {
  const schema = bodySchemaOf(operation);
  return {
    path: plainFields(parametersIn('path', operation), known),
    query: plainFields(parametersIn('query', operation), known),
    body: schema ? plainFields(schema, known) : known.given.file,
  };
}

export function twistedDraft(operation: Operation, known: Knowledge): fc.Arbitrary<Draft> {
  const plain = plainDraft(operation, known);
  const encoded = fc.constantFrom(...oddEncodings).map((text) => new Encoded(text));
  const twists: fc.WeightedArbitrary<Partial<Draft>>[] = [];
  const add = (weight: number, arbitrary: fc.Arbitrary<Partial<Draft>>) =>
    twists.push({ weight, arbitrary });

  const headers = { ...oddHeaders, 'consistency-token': known.othersFor('token') as string[] };
  const header = fc.oneof(
    ...Object.entries(headers).map(([name, values]) =>
      fc.constantFrom('', ...values).map((value) => ({ [name]: value })),
    ),
  );
  add(2, fc.record({ headers: header }));
  for (const { name, in: place } of operation.parameters ?? []) {
    if (place !== 'header' || name.toLowerCase() in headers) continue;
    const value = fc.constantFrom(...oddEncodings, ...oddTexts.map(inUrl), 'a%40example.com');
    const query = fc.constantFrom({}, plain.query);
    add(3, fc.record({ query, headers: fc.record({ [name]: value }) }));
  }
  for (const place of ['path', 'query'] as const) {
    const schema = parametersIn(place, operation);
    const names = Object.keys(schema.properties ?? {});
    if (names.length === 0) continue;
    const misspelt = fc
      .tuple(fc.constantFrom(...names), fc.oneof(encoded, fc.constant(['1', '1'])))
      .map(([name, value]) => ({ ...plain[place], [name]: value }));
    const fields = mostly(twistedFields(schema, known), misspelt);
    add(
      2 + names.length,
      fields.map((changed) => ({ [place]: changed })),
    );
  }
  const schema = bodySchemaOf(operation);
  if (schema) {
    const weight = 1 + 3 * Object.keys(schema.properties ?? {}).length;
    add(weight, fc.record({ body: twisted(schema, '', known) }));
  } else if (typeof plain.body === 'string') {
    const cells = plain.body.split(/(?=[,\n])|(?<=[,\n])/);
    const file = fc
      .tuple(fc.nat(cells.length - 1), fc.constantFrom(...oddTexts))
      .map(([at, odd]) => cells.map((cell, index) => (index === at ? odd : cell)).join(''));
    add(6, fc.record({ body: file }));
  }
  const accept = fc.constantFrom('application/json', 'text/csv', 'text/event-stream');
  return fc.tuple(fc.oneof(...twists), accept).map(([twist, accept]) => {
    return { ...plain, ...twist, headers: { accept, ...twist.headers } };
  });
}

function inUrl(value: unknown): string {
  if (value instanceof Encoded) return value.text;
  // Through bytes, since a lone surrogate cannot be percent-encoded.
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
  return encodeURIComponent(Buffer.from(text).toString());
}

export function requestOf(operation: Operation, { path, query, body, headers }: Draft) {
  const [type] = Object.keys(operation.requestBody?.content ?? {});
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${inUrl(name)}=${inUrl(each)}`),
  );
  return {
    method: operation.method,
    target:
      operation.path.replace(/\{(\w+)\}/g, (_, name: string) => inUrl(path[name])) +
      (pairs.length > 0 ? `?${pairs.join('&')}` : ''),
    headers: { ...(type && { 'content-type': type }), ...headers },
    body: type === 'application/json' ? JSON.stringify(body) : (body as string | undefined),
  };
}
