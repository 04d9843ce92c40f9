import type { Action, Users } from './users.ts';

export async function openWallet(users: Users, owner = users.someone()) {
  const overdraft = users.random.chance(0.3) && { ownerId: owner, overdraftLimit: 500 };
  const id = await users.client.command({
    by: overdraft ? undefined : owner,
    route: 'POST accounts',
    body: { ...users.perhapsId('wallet'), currency: 'EUR', ...overdraft },
    stores: 'AccountOpened',
    owner,
  });
  if (id) users.wallets.push({ id, owner, path: `accounts/${id}` });
  return id;
}

export function deposit({ client, random }: Users, id: string, amount = random.between(1, 3000)) {
  const route = `POST accounts/${id}/deposits`;
  return client.command({ route, body: { amount }, stores: 'MoneyDeposited' });
}

async function withdraw(users: Users) {
  const { client, random, wallets } = users;
  const wallet = random.pick(wallets);
  const seen = random.chance(0.2) && (await client.read<{ version: number }>(wallet.path));
  await client.command({
    by: users.usually(wallet),
    route: `POST ${wallet.path}/withdrawals`,
    body: { amount: random.between(1, 1500) },
    stores: 'MoneyWithdrawn',
    headers: seen ? { 'if-match': `"${seen.version}"` } : {},
  });
}

async function transfer(users: Users, to = users.random.pick(users.wallets).id) {
  const { client, random, wallets } = users;
  const from = random.pick(wallets);
  const { owner } = from;
  const id = await client.command({
    by: users.usually(from),
    route: 'POST transfers',
    body: { ...users.perhapsId('transfer'), from: from.id, to, amount: random.between(1, 1500) },
    stores: 'TransferRequested',
    owner,
  });
  if (id) users.transfers.push({ id, owner, path: `transfers/${id}` });
}

/** The receiver can hold no more, so the money has to come back. */
async function transferToFullWallet(users: Users) {
  const owner = users.someone();
  const order = { by: owner, route: 'POST accounts', body: { currency: 'EUR' }, owner };
  const id = await users.client.command({ ...order, stores: 'AccountOpened' });
  if (id && (await deposit(users, id, Number.MAX_SAFE_INTEGER))) await transfer(users, id);
}

/** As another system would. */
function depositOverTheBus({ client, random, wallets, world }: Users) {
  const { id: aggregateId, path } = random.pick(wallets);
  const payload = { amount: random.between(1, 3000) };
  const order = { route: `QUEUE ${path}/deposits`, body: payload, stores: 'MoneyDeposited' };
  const { id: commandId } = client.record(order);
  const body = JSON.stringify({ commandId, commandType: 'account.deposit', aggregateId, payload });
  return world.bus.send('commands', [{ messageId: commandId, properties: {}, body }]);
}

export const accountActions: Action[] = [
  [1, openWallet],
  [4, (users) => deposit(users, users.random.pick(users.wallets).id)],
  [5, withdraw],
  [5, transfer],
  [0.5, transferToFullWallet],
  [1, depositOverTheBus],
];
