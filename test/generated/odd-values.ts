import fc from 'fast-check';
import type { Schema } from './spec.ts';

/** None is a URL, so nothing that is generated can send the app to another host. */
export const oddTexts = [
  ...['', ' ', '\0', 'a\0b', '\ud800', 'a\udfff', '\uffff', '\u202e', '😀', 'İß', 'a\r\nb: c'],
  ...['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'null', '0', '-1', '1e3'],
  ...['.', 'a.b', 'a.', 'a:b', '~', 'a/b', '%', '=1+1', '"', "'", '<b>', '{{ a', '{{ a | b }}'],
];
export const oddKeys = ['__proto__', 'constructor', 'toString', 'id', '', '\0', '\ud800', 'a/~b'];
const oddNumbers = [0, 1, -1, 0.5, 1e-7, 2 ** 31, 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e308];
const otherTypes: unknown[] = [null, true, 1, 'text', [], [[]], {}, { length: 1 }, { toString: 1 }];

/** Valid pairs, at the ends of what each format can say. */
export const farPeriods: Record<string, [string, string][] | undefined> = {
  date: [
    ['0000-01-01', '0000-01-03'],
    ['0099-12-31', '0100-01-02'],
    ['1969-12-31', '1970-01-02'],
    ['9999-12-29', '9999-12-31'],
    ['0000-01-01', '9999-12-31'],
  ],
  'date-time': [
    ['0000-01-01T00:00:00+23:59', '0000-01-02T00:00:00Z'],
    ['1969-12-31T23:59:59.999999999Z', '1970-01-01T00:00:01Z'],
    ['2000-01-01T00:00:00+23:59', '2999-12-31T23:59:59-23:59'],
    ['2999-12-31T00:00:00Z', '2999-12-31T23:59:59.9999-23:59'],
    ['9999-12-31T00:00:00Z', '9999-12-31T23:59:59-23:59'],
  ],
};

const byName: Record<string, unknown[] | undefined> = {
  timeZone: ['UTC', 'Pacific/Kiritimati', 'Etc/GMT+12', 'europe/lisbon', 'Factory', '+01:00'],
  currency: ['JPY', 'KWD', 'XXX', 'CLF', 'eur'],
  startTime: ['23:59', '24:00'],
};

/** What is at the limits of a schema, and just past them. */
function edgesOf(schema: Schema, name: string, plain: unknown): unknown[] {
  const { type, format = '', maxLength = 90, maximum, exclusiveMinimum } = schema;
  const { minimum = exclusiveMinimum } = schema;
  const periods = farPeriods[format];
  if (schema.enum) return schema.enum;
  if (periods) return [...periods.flat(), '2031-02-29', '2031-06-30T23:59:60Z'];
  if (type === 'integer' || type === 'number') {
    const limits = [minimum, maximum].flatMap((at) => (at === undefined ? [] : [at, at + 1]));
    return [...limits, ...oddNumbers];
  }
  const padded = [maxLength, maxLength + 1, 64].map((length) => String(plain).padEnd(length, 'x'));
  const wide = ['\u0001', '€', '\ufdfa'].map((character) => character.repeat(maxLength));
  const suffixed = ['\0', '\ud800', '😀'].map((odd) => String(plain) + odd);
  return byName[name] ?? [...padded, ...wide, ...suffixed];
}

export function oddValue(schema: Schema, name: string, plain: unknown): fc.Arbitrary<unknown> {
  return fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...edgesOf(schema, name, plain)) },
    { weight: 3, arbitrary: fc.constantFrom(...oddTexts) },
    { weight: 1, arbitrary: fc.constantFrom(...otherTypes) },
  );
}

export const oddEncodings = [
  '%',
  '%zz',
  '%00',
  '%C0%AF',
  '%ED%A0%80',
  '%E0%A4%A',
  '%2F',
  '%25',
  '+',
];

export const oddHeaders: Record<string, string[]> = {
  accept: ['text/csv', 'text/event-stream', '', 'text/csv;q=0, */*', 'image/png'],
  'content-type': ['', 'text/csv', 'APPLICATION/JSON; charset=utf-16', 'constructor'],
  'idempotency-key': ['', 'key', 'key', '__proto__', 'é', '~'.repeat(255), '~'.repeat(256)],
  'if-match': ['*', '"0"', '"1"', '"2"', 'W/"1"', '"-1"', `"${'9'.repeat(15)}"`, `"${2 ** 53}"`],
  prefer: ['wait=0', 'wait=-1', 'wait', 'respond-async, wait="0"'],
  'audit-reason': ['%', '%00', '%ED%A0%80', 'é', '%01'.repeat(500), 'x'.repeat(1501)],
  'last-event-id': ['', '0', '__proto__', 'é'.repeat(2000)],
  traceparent: ['', '00-0-0-00', `00-${'1'.repeat(32)}-${'1'.repeat(16)}-01`, 'x'.repeat(5000)],
  authorization: ['', 'Bearer', 'Bearer a.b.c', 'Bearer e30.e30.', 'Basic YTpi'],
};
