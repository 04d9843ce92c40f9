import { Validator } from '@seriousme/openapi-schema-validator';
import { describe, expect, it } from 'vitest';
import { Client } from '../support/client.ts';
import { startOnSqlite, type SqliteSystem } from '../support/on-sqlite.ts';
import { setUpOnce } from '../support/shared-set-up.ts';

/** Clients are written against these, so none may be renamed or dropped. */
const fixedRoutes = {
  GET: `accounts/{} accounts/{}/statement transfers/{} offers offers/{}/availability
    bookings bookings/{} bookings/{}/cancellation payments payments/{} reconciliations/{}
    events events/{} events/{}/registrations events/{}/sessions events/{}/shifts notifications
    reports/revenue reports/occupancy reports/attendance reports/failures people/{}/export
    ops/status ops/streams/{}/{} ops/projections ops/dead-letters`,
  POST: `accounts accounts/{}/deposits accounts/{}/withdrawals transfers offers bookings
    bookings/{}/cancellation payments/{}/refunds reconciliations events events/{}/cancellation
    events/{}/registrations events/{}/registrations/{}/cancellation events/{}/sessions
    events/{}/shifts people/{}/erasure ops/projections/{}/rebuild ops/dead-letters/{}/replay
    ops/dead-letters/{}/discard ops/consumers/{}/pause ops/consumers/{}/resume`,
  PUT: 'offers/{}/availability',
  PATCH: 'events/{}',
};

let system: SqliteSystem;
let document: { paths: Record<string, object> };

setUpOnce(async (defer) => {
  system = await startOnSqlite({}, defer);
  document = await new Client(system.transport).read('/openapi.json');
});

// test/generated holds every route's answers to it.
describe('the OpenAPI document', () => {
  it('is valid OpenAPI 3.1', async () => {
    const validator = new Validator();
    expect(await validator.validate(document)).toEqual({ valid: true });
    expect(validator.version).toBe('3.1');
  });

  it('lists the routes that clients rely on', () => {
    const listed = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((verb) => `${verb.toUpperCase()} ${path.replace(/\{\w+\}/g, '{}')}`),
    );
    const fixed = Object.entries(fixedRoutes).flatMap(([method, paths]) =>
      paths.split(/\s+/).map((path) => `${method} /api/v1/${path}`),
    );
    expect(['GET /health', ...fixed].filter((route) => !listed.includes(route))).toEqual([]);
  });
});

describe('the reference page', () => {
  it('needs no token, and takes everything from the app itself', async () => {
    const page = await system.transport('/api/docs', {});
    const html = await page.text();
    const links = [...html.matchAll(/(?:src|href)="(?!data:)([^"]*)"/g)].map(
      ([, link = '']) => link,
    );

    expect(page.headers.get('content-type')).toMatch(/^text\/html/);
    expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'none'[^*/]*$/);
    expect(html).not.toContain('//');
    const assets = await Promise.all(links.map((link) => system.transport(link, {})));
    expect(assets.map(({ status }) => status)).toEqual([200, 200, 200]);
    const texts = await Promise.all(assets.map((asset) => asset.text()));
    expect(texts.join()).toContain('/api/v1/openapi.json');
  });
});
