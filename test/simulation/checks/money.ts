import { equal, ok } from 'node:assert/strict';
import { sum, type Model } from './model.ts';

type Amount = { amount: number };

/** For each booking: its price, and how much of that should be with us now. */
async function salesOf({ bookings, done }: Model) {
  const goodwill = done<Amount>('RefundInitiated');
  return (await bookings()).map(({ streamId: id, body: { payment }, shown }) => {
    const [total = 0, fee = total] = [shown.total?.amount, shown.cancellationFee?.amount];
    const given = sum(
      goodwill.filter(({ streamId }) => streamId === id).map(({ body }) => body.amount),
    );
    const kept = shown.status === 'failed' ? 0 : Math.max(0, fee - given);
    return { id, status: shown.status, ...payment, total, kept };
  });
}

/** Each wallet holds what was put in, less what was taken out, sent on or paid for a live sale. */
export async function wallets(model: Model) {
  const { done, shown, history } = model;
  const balances = new Map<string | undefined, number>();
  const move = (id: string | undefined, amount: number) =>
    balances.set(id, (balances.get(id) ?? 0) + amount);
  for (const { streamId, body } of done<Amount>('MoneyDeposited')) move(streamId, body.amount);
  for (const { streamId, body } of done<Amount>('MoneyWithdrawn')) move(streamId, -body.amount);
  for (const { streamId, body } of done<Amount & Record<'from' | 'to', string>>(
    'TransferRequested',
  )) {
    if ((await shown<{ status: string }>(`transfers/${streamId}`)).status !== 'completed') continue;
    move(body.from, -body.amount);
    move(body.to, body.amount);
  }
  for (const { accountId, kept } of await salesOf(model)) move(accountId, -kept);

  for (const { streamId: id, body } of done<{ overdraftLimit?: number }>('AccountOpened')) {
    const { balance } = await shown<{ balance: number }>(`accounts/${id}`);
    equal(balance, balances.get(id) ?? 0, `The balance of ${id} is wrong`);
    let running = 0;
    for (const { type, data } of history.streams.get(`account:${id}`) ?? []) {
      if (/Deposited|Credited|Returned/.test(type)) running += Number(data.amount);
      if (/Withdrawn|Debited/.test(type)) running -= Number(data.amount);
      ok(running >= -(body.overdraftLimit ?? 0), `${id} went past its overdraft, to ${running}`);
    }
  }
}

/** By the gateway's own books, each card was charged once at most, and paid back what it is owed. */
export async function cards(model: Model) {
  const { books } = model.world.gateway;
  const refunded = (chargeId: string | undefined, outcome: string) =>
    sum(
      books
        .filter((made) => chargeId && made.chargeId === chargeId && made.status === outcome)
        .map(({ amount }) => amount),
    );

  /** A refund that the gateway declined is left to staff, so it may still be owed. */
  function checkRefunds(what: string, chargeId: string, owed: number) {
    const [paid, declined] = [refunded(chargeId, 'approved'), refunded(chargeId, 'declined')];
    ok(paid <= owed && owed <= paid + declined, `${what} is owed ${owed}, and got back ${paid}`);
  }

  const charges = books.filter(({ type, status }) => type === 'charge' && status === 'approved');
  const sales = await salesOf(model);
  for (const { id, status, method, total, kept } of sales) {
    const own = charges.filter(({ reference }) => reference.startsWith(`${id}.`));
    const [charge, second] = own.filter(({ isDouble }) => !isDouble);
    ok(!second, `${id} was charged twice`);
    ok(!charge || method === 'card', `${id} was charged to a card as well as a wallet`);
    ok(charge || method !== 'card' || total === 0 || status === 'failed', `${id} was never paid`);
    if (!charge) continue;
    equal(charge.amount, total, `${id} was charged the wrong amount`);
    checkRefunds(`${id}, which is ${status},`, charge.transactionId, total - kept);
    for (const { transactionId } of own.filter(({ isDouble }) => isDouble)) {
      checkRefunds(`The gateway's second charge for ${id}`, transactionId, total);
    }
  }
  const stray = charges.find(({ reference }) => !sales.some(({ id }) => reference.startsWith(id)));
  ok(!stray, `${stray?.reference} was charged for no booking`);
}
