import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hostedSettings } from '../../src/adapters/settings.ts';
import { metricNames } from '../../src/kernel/telemetry.ts';
import { localIssuer } from '../../src/local/local-issuer.ts';
import { secretsIn } from '../../src/local/secrets.ts';
import { accepted } from '../support/client.ts';
import { startOnSqlite } from '../support/on-sqlite.ts';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

function blocks(path: string, language: string): string[] {
  const fenced = read(path).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'));
  const found = [...fenced].map(([, code = '']) => code);
  expect(found).not.toEqual([]);
  return found;
}

test('the first booking goes as the API page shows it', async () => {
  const system = await startOnSqlite({ GATEWAY_URL: '', GATEWAY_API_KEY: '' });
  const issuer = localIssuer(secretsIn(system.folder));
  const staff = await issuer.sign('operator-1', ['operator']);
  const customer = await issuer.sign('customer-1', []);

  for (const exchange of blocks('docs/api.md', 'http')) {
    const text = exchange.replace('$STAFF', staff).replace('$CUSTOMER', customer);
    const [request = '', answer = ''] = text.split('\n\nHTTP/1.1 ');
    const [head = '', body] = request.split('\n\n');
    const [line = '', ...fields] = head.split('\n');
    const [method, path = ''] = line.split(' ');
    const headers = Object.fromEntries(fields.map((field) => field.split(': ')));
    const [status, shown = ''] = answer.split('\n\n');

    const response = await system.transport(path, { method, headers, body });
    expect(await response.json(), line).toMatchObject(JSON.parse(shown));
    expect(response.status, line).toBe(Number(status));
    await system.idle();
  }
});

test('the command on the bus page leads to the event there', async () => {
  const system = await startOnSqlite();
  const [body = '', shown = ''] = blocks('docs/bus.md', 'json');
  await accepted(system.customer.post('/accounts', { id: 'wallet', currency: 'EUR' }));

  await system.database.bus.send('commands', [
    { messageId: JSON.parse(body).commandId, properties: {}, body },
  ]);
  await system.idle();

  const message = system.sent.at(-1);
  expect(message).toMatchObject({
    sessionId: 'account:wallet',
    properties: { eventType: 'MoneyDeposited', category: 'account', audience: '*' },
  });
  expect(JSON.parse(message?.body ?? '')).toEqual({
    ...JSON.parse(shown),
    eventId: message?.messageId,
    occurredAt: expect.any(String),
  });
});

test('the slice in the README is the real one', () => {
  const source = read('src/domain/accounts/account.ts');
  for (const code of blocks('README.md', 'ts')) expect(source).toContain(code);
});

test('every setting and metric is documented', () => {
  const pages = read('docs/running.md') + read('docs/telemetry.md');
  const names = [...Object.keys(hostedSettings.shape), ...metricNames];
  expect(names.filter((name) => !pages.includes(`\`${name}\``))).toEqual([]);
});
