/** The checks are what refuse a night that is sold out, or a wallet that is short. */
export const schema = `
  CREATE TABLE offers (id text PRIMARY KEY, price bigint);
  CREATE TABLE nights (
    offer text, night date, capacity int, taken int DEFAULT 0 CHECK (taken <= capacity),
    PRIMARY KEY (offer, night));
  CREATE TABLE holds (
    booking text PRIMARY KEY, offer text, first date, until date, quantity int);
  CREATE TABLE wallets (id text PRIMARY KEY, balance bigint DEFAULT 0 CHECK (balance >= 0));
  CREATE TABLE debits (booking text PRIMARY KEY, wallet text, amount bigint);
  CREATE TABLE bookings (id text PRIMARY KEY, status text, items json, traveller json, total bigint);
  CREATE TABLE booking_list (
    wallet text, booking text, status text, total bigint, PRIMARY KEY (wallet, booking))`;

/** Locked in order, so that overlapping stays cannot deadlock. */
const changeHeldNights = (sign: '+' | '-'): string => `
  UPDATE nights SET taken = taken ${sign} (SELECT quantity FROM hold)
  WHERE (offer, night) IN (
    SELECT offer, night FROM nights WHERE offer = (SELECT offer FROM hold)
      AND night >= (SELECT first FROM hold) AND night < (SELECT until FROM hold)
    ORDER BY night FOR UPDATE)`;

/**
 * Each step is one statement, so one transaction in one round trip. DBOS may run a step again after
 * a crash, so each is keyed by the booking. That is as safe as its data sources, which spend several
 * more round trips on each step.
 */
export const statements = {
  reserve: `
    WITH hold AS (
      INSERT INTO holds VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING RETURNING *),
    held AS (${changeHeldNights('+')})
    SELECT price * ($4::date - $3::date) * $5::int AS total FROM offers WHERE id = $2`,
  release: `
    WITH hold AS (DELETE FROM holds WHERE booking = $1 RETURNING *) ${changeHeldNights('-')}`,
  debit: `
    WITH debit AS (INSERT INTO debits VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING *)
    UPDATE wallets SET balance = balance - amount FROM debit WHERE id = wallet`,
  confirm: `INSERT INTO bookings VALUES ($1, 'confirmed', $2, $3, $4) ON CONFLICT DO NOTHING`,
  show: `
    INSERT INTO booking_list SELECT $2, id, status, total FROM bookings WHERE id = $1
    ON CONFLICT DO NOTHING`,

  listOffer: 'INSERT INTO offers VALUES ($1, $2)',
  openNights: `
    INSERT INTO nights SELECT $1, $2::date + n, $4 FROM generate_series(0, $3::date - $2::date - 1) n`,
  openWallet: 'INSERT INTO wallets VALUES ($1)',
  deposit: 'UPDATE wallets SET balance = balance + $2 WHERE id = $1',
  balance: 'SELECT balance::float8 FROM wallets WHERE id = $1',
  totals: `
    SELECT (SELECT sum(taken)::int FROM nights) AS nights,
      (SELECT count(*)::int FROM booking_list WHERE status = 'confirmed') AS listed`,
};
