import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { app, type HttpHandler } from '@azure/functions';
import { describe, expect, it } from 'vitest';
import { forever, gate, open, start } from './harness.ts';

const serving = (handler: HttpHandler) => () => app.http('api', { route: '{*path}', handler });

describe('the HTTP trigger', () => {
  it('gives the handler the request, with a URL that the Host header cannot change', async () => {
    const { url } = await start(
      serving(async (request) => ({
        status: 201,
        headers: { 'x-echo': request.headers.get('X-Name') ?? '' },
        body: `${request.method} ${request.url} ${request.headers.get('absent')} ${await request.text()}`,
      })),
    );
    const headers = { host: 'elsewhere.example', 'x-name': 'Ada' };
    const sent = httpRequest(`${url}/a?b=c`, { method: 'PUT', headers }).end('Zoë');
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    expect(response).toMatchObject({ statusCode: 201, headers: { 'x-echo': 'Ada' } });
    expect((await response.toArray()).join('')).toBe(`PUT ${url}/a?b=c null Zoë`);
  });

  it.each(['unread', 'partly read'])('answers while a large body is %s', async (how) => {
    const { url } = await start(
      serving(async ({ body }) => {
        if (how === 'partly read') for await (const chunk of body ?? []) if (chunk) break;
        return { status: 413 };
      }),
    );
    const sent = httpRequest(url, { method: 'POST' });
    const flushed = new Promise((resolve) => sent.write(Buffer.alloc(20_000_000), resolve));
    expect(await once(sent, 'response')).toMatchObject([{ statusCode: 413 }]);
    expect(await flushed).toBeFalsy();
    sent.destroy();
  });

  it('fails the reading of a body that the client gives up on', async () => {
    const reading = gate();
    const { url, errors } = await start(
      serving(async (request) => {
        reading.release();
        return { body: await request.text() };
      }),
    );
    const sent = httpRequest(url, { method: 'POST' }).on('error', () => undefined);
    sent.write('half');
    await reading.opened;
    sent.destroy();
    await expect.poll(() => errors).toEqual(['Function api failed']);
  });

  it('answers 500 when the handler throws', async () => {
    const { url } = await start(serving(() => Promise.reject(new Error('secret'))));
    const response = await fetch(url);
    expect([response.status, await response.text()]).toEqual([500, '']);
  });
});

describe('a streamed body', () => {
  /** It never has anything to give. */
  function silentSource() {
    const ended = gate();
    const chunks = { next: () => forever, return: async () => ended.release() };
    return { body: { [Symbol.asyncIterator]: () => chunks } as never, ended: ended.opened };
  }

  it.each(['GET', 'HEAD'])(
    'of a %s has its headers at once, and ends with its client',
    async (method) => {
      const { body, ended } = silentSource();
      const { url } = await start(serving(() => ({ body })));
      const sent = httpRequest(url, { method }).end();
      expect(await once(sent, 'response')).toMatchObject([{ statusCode: 200 }]);
      if (method === 'GET') sent.destroy();
      await ended;
    },
  );

  it('is taken no faster than the client reads', async () => {
    let [taken, received, mostAhead] = [0, 0, 0];
    async function* megabytes() {
      for (; taken < 64; taken++) yield Buffer.alloc(1e6);
    }
    const { url } = await start(serving(() => ({ body: megabytes() })));
    const [response] = (await once(httpRequest(url).end(), 'response')) as [IncomingMessage];
    for await (const chunk of response) {
      received += chunk.length / 1e6;
      mostAhead = Math.max(mostAhead, taken - received);
    }
    expect(received).toBeCloseTo(64);
    expect(mostAhead).toBeLessThan(48);
  });

  it('breaks the connection when its source fails', async () => {
    async function* failing() {
      yield Buffer.from('half');
      throw new Error('The store failed');
    }
    const { url } = await start(serving(() => ({ body: failing() })));
    await expect(fetch(url).then((response) => response.text())).rejects.toThrow();
  });

  it('does not hold up a stop once it has ended, and nor does an unused connection', async () => {
    const body = new Readable({ read: () => undefined });
    const register = () => {
      app.hook.appTerminate(() => void body.push(null));
      serving(() => ({ body }))();
    };
    const { url, stop } = await start(register, open(), { drainMs: 60_000 });
    const { port, hostname } = new URL(url);
    const [unused, reading] = [connect(Number(port), hostname), connect(Number(port), hostname)];
    const ask = () => reading.write('GET / HTTP/1.1\r\nHost: waybill\r\n\r\n');
    ask();
    await once(reading, 'data');
    // A connection that was kept would answer again.
    const rest: string[] = [];
    reading.on('data', (chunk) => rest.push(String(chunk))).once('data', ask);
    const closed = new Promise((resolve) => reading.on('error', resolve).on('close', resolve));
    await Promise.all([stop(), once(unused.resume(), 'close'), closed]);
    expect(rest).toEqual(['0\r\n\r\n']);
  });
});

describe('a host', () => {
  it('runs beside another, with its own functions', async () => {
    const hosts = await Promise.all(['a', 'b'].map((body) => start(serving(() => ({ body })))));
    const bodies = hosts.map(async ({ url }) => (await fetch(url)).text());
    expect(await Promise.all(bodies)).toEqual(['a', 'b']);
  });

  it('says so when its port is taken', async () => {
    const register = serving(() => ({}));
    const port = Number(new URL((await start(register)).url).port);
    await expect(start(register, open(), { port })).rejects.toThrow(/Port \d+ .* is in use/);
  });

  it('runs appTerminate hooks first on stopping, and lets requests finish', async () => {
    const [arrived, terminating] = [gate(), gate()];
    const register = () => {
      app.hook.appTerminate(terminating.release);
      serving(async () => {
        arrived.release();
        await terminating.opened;
        return { body: 'finished' };
      })();
    };
    const { url, stop } = await start(register, open(), { drainMs: 60_000 });
    const answer = fetch(url).then((response) => response.text());
    await arrived.opened;
    await stop();
    expect(await answer).toBe('finished');
  });

  it('stops although a request is stuck', async () => {
    const arrived = gate();
    const { url, stop } = await start(
      serving(() => {
        arrived.release();
        return forever;
      }),
    );
    const failed = expect(fetch(url)).rejects.toThrow();
    await arrived.opened;
    await stop();
    await failed;
  });
});
