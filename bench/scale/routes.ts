import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../load.ts';
import type { Method } from '../support/api.ts';
import { untilIdle, type LocalWaybill } from '../support/waybill.ts';
import { sameWithin } from '../targets.ts';
import { ending, idOf, listed, location, making, named, settlementFile, stay } from './requests.ts';
import { growthOf, printGrowth, timeOnBoth, withBoth, type Pair, type Timing } from './sizes.ts';
import { largestTimes, storeOf } from './stores.ts';

const slowRouteMs = 10;
const slowCommandMs = 1000;
const roundsPerRun = 7;
/** These two walk the whole store, so each is timed once: a rebuild by the command that waits for it. */
const republication = 'POST /ops/republications';
const rebuild = 'POST /ops/projections/{name}/rebuild';

interface Operation {
  readonly parameters?: readonly { name: string; in: string; required?: boolean }[];
}

/** Every route of the OpenAPI document, with the query parameters that it requires. */
async function routesOf({ staff }: LocalWaybill): Promise<Map<string, string[]>> {
  const { paths } = await staff.get<{ paths: Record<string, Record<string, Operation>> }>(
    '/openapi.json',
  );
  return new Map(
    Object.entries(paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(([method, { parameters = [] }]) => [
        `${method.toUpperCase()} ${path.replace('/api/v1', '')}`,
        parameters.filter((each) => each.in === 'query' && each.required).map(({ name }) => name),
      ]),
    ),
  );
}

async function pathFor({ staff }: LocalWaybill, route: string, required: readonly string[]) {
  const [, template = ''] = route.split(' ');
  const list = listed.find((name) => template.startsWith(`/${name}/{`));
  const chosen = list && (await staff.get<{ items: { id: string }[] }>(`/${list}`)).items[0]?.id;
  return (id: string) => {
    const values: Record<string, string> = { ...stay, location, q: `${id}@example.com` };
    const query = new URLSearchParams(
      Object.fromEntries(required.map((name) => [name, values[name] ?? id])),
    );
    const path = template.replace(
      /(?<=([^/]+)\/)\{\w+\}/g,
      (_, before: string) => named[before]?.(id) ?? chosen ?? id,
    );
    return required.length > 0 ? `${path}?${query}` : path;
  };
}

type Row = [name: string, timings: Pair<Timing>];

/** As staff. The name of a route that was refused shows the status. */
async function timeRoute(
  servers: Pair<LocalWaybill>,
  route: string,
  required: string[],
  calls: number,
) {
  const method = route.split(' ')[0] as Method;
  const bodyOf = making[route] ?? ending[route];
  const paths = new Map<LocalWaybill, (id: string) => string>();
  for (const server of servers) paths.set(server, await pathFor(server, route, required));
  const refusals = new Set<number>();
  const timings = await timeOnBoth(servers, { ms: 0, calls }, async (server, round) => {
    const id = idOf(round);
    const body = bodyOf?.({ id, round, url: server.url });
    const path = paths.get(server)?.(id) ?? '';
    if (path === '/health') return (await fetch(server.url + path)).text();
    const { status, text } = await (typeof body === 'string'
      ? server.staff.send(method, path, body, { 'content-type': 'text/csv' })
      : server.staff.send(method, path, JSON.stringify(body)));
    if (status >= 500) throw new Error(`${method} ${path} answered ${status}: ${text}`);
    if (status >= 300) refusals.add(status);
  });
  await Promise.all(servers.map(untilIdle));
  return [refusals.size > 0 ? `${route} (${[...refusals].join()})` : route, timings] satisfies Row;
}

async function timeRoutes(servers: Pair<LocalWaybill>, calls: number): Promise<Row[]> {
  const routes = await routesOf(servers[0]);
  const reads = [...routes.keys()].filter((route) => route.startsWith('GET '));
  const inOrder = [...Object.keys(making), ...reads, ...Object.keys(ending)];
  const forgotten = [...routes.keys()].filter((route) => ![...inOrder, rebuild].includes(route));
  if (forgotten.length > 0) console.log(`Not timed, for want of a body: ${forgotten.join(', ')}`);
  const rows: Row[] = [];
  for (const route of inOrder) {
    rows.push(
      await timeRoute(servers, route, routes.get(route) ?? [], route === republication ? 1 : calls),
    );
  }
  return rows;
}

/** `reconcile` exits with 2 when the file has a break, as this one does. */
function unlessBreaks(error: { code?: number }): void {
  if (error.code !== 2) throw error;
}

/** `start` is timed by the part `scale`. The CPU time is the server's, not the command's. */
async function timeCommands(servers: Pair<LocalWaybill>): Promise<Row[]> {
  const commands: Record<string, (url: string, token: string) => string[]> = {
    token: () => ['--sub', 'customer'],
    'sandbox-settlement': () => [],
    smoke: (url, token) => [url, '--token', token],
    reconcile: (url, token) => ['settlement.csv', '--url', url, '--token', token],
    'projections list': (url, token) => ['--url', url, '--token', token],
    'projections rebuild': (url, token) => ['suppliers', '--url', url, '--token', token],
  };
  for (const { context } of servers) {
    writeFileSync(join(context.cwd, 'settlement.csv'), settlementFile('unknown'));
  }
  const rows: Row[] = [];
  for (const [name, argsOf] of Object.entries(commands)) {
    const run = async ({ command, issuer, url }: LocalWaybill) =>
      command(...name.split(' '), ...argsOf(url, await issuer.sign('staff', ['operator']))).catch(
        unlessBreaks,
      );
    rows.push([`waybill ${name}`, await timeOnBoth(servers, { ms: 0, calls: 1 }, run)]);
  }
  return rows;
}

export async function benchRoutes({ runs, sized }: Settings): Promise<void> {
  const stores = [await storeOf(1), await storeOf(10 * sized(largestTimes / 10))] as const;
  const [routes, commands] = await withBoth(stores, async (servers) => [
    await timeRoutes(servers, runs * roundsPerRun),
    await timeCommands(servers),
  ]);
  printGrowth(stores, [...routes, ...commands]);

  const outliers = (rows: Row[], slowMs: number) =>
    rows.filter(([, pair]) => growthOf(pair) > sameWithin || pair[1].ms > slowMs);
  console.log(
    `Outliers: over ${sameWithin} times as slow on the large store, or over ${slowRouteMs} ms for a route and ${slowCommandMs} ms for a command`,
  );
  printGrowth(stores, [...outliers(routes, slowRouteMs), ...outliers(commands, slowCommandMs)]);
}
