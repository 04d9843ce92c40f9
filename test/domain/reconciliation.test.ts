import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compare } from '../../src/domain/payments/reconciliation/compare.ts';
import { Coverage } from '../../src/domain/payments/reconciliation/coverage.ts';
import type { Row } from '../../src/domain/payments/reconciliation/file/row.ts';
import type { Stated } from '../../src/domain/payments/reconciliation/file/conventions.ts';
import { readSettlementFile } from '../../src/domain/payments/reconciliation/file/settlement-file.ts';
import { Unreadable } from '../../src/domain/payments/reconciliation/file/unreadable.ts';
import type { Transaction } from '../../src/domain/payments/reconciliation/transactions.ts';
import { decimalOf, exponentOf } from '../../src/domain/shared/money.ts';
import { seeded } from './fixtures.ts';

const header = 'transaction_id,reference,type,amount,currency,date';

async function read(file: string | Buffer, stated: Stated = {}, chunkBytes = Infinity) {
  const bytes = Buffer.from(file);
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const rows: Row[] = [];
  await readSettlementFile(chunks(), stated, (row) => rows.push(row));
  return rows;
}

const fileOf = (...rows: string[]) => [header, ...rows].join('\n');
const paying = (amount: string, currency = 'EUR') =>
  `t,r,refund,"${amount}",${currency},2030-01-25`;
const dated = (date: string) => `t,r,charge,1,EUR,"${date}"`;

describe('an amount', () => {
  it.each([
    ['19.99', 'EUR', 1999],
    ['19,9', 'EUR', 1990],
    ['0019', 'EUR', 1900],
    ['1.2345E+3', 'EUR', 123_450],
    ['.5', 'EUR', 50],
    ['1.234,50', 'EUR', 123_450],
    ["1'234.50", 'CHF', 123_450],
    ['1\u202f234,50 €', 'EUR', 123_450],
    ['12,34,567.00', 'INR', 123_456_700],
    ['-EUR 5.00', 'EUR', 500],
    ['($5.00)', 'USD', 500],
    ['5.00-', 'EUR', 500],
    ['1,000', 'JPY', 1000],
    ['1000.00', 'JPY', 1000],
    ['1.234', 'KWD', 1234],
    ['1.5', 'IQD', 1500],
    ['90071992547409.91', 'EUR', Number.MAX_SAFE_INTEGER],
  ])('of %s %s is %i', async (text, currency, amount) => {
    expect((await read(fileOf(paying(text, currency))))[0]?.[4]).toBe(amount);
  });

  it('that could be in thousands is read as the rest of the file, or the sender, says', async () => {
    const unclear = paying('1,234', 'KWD');
    expect((await read(fileOf(unclear, paying('5,00'))))[0]?.[4]).toBe(1234);
    expect((await read(fileOf(unclear, paying('5.00'))))[0]?.[4]).toBe(1_234_000);
    expect((await read(fileOf(unclear), { mark: ',' }))[0]?.[4]).toBe(1234);
  });
});

describe('a date', () => {
  it.each([
    '2030/1/25',
    '20300125',
    '25.01.2030',
    '25.1.30',
    '25/01/2030',
    '1/25/30 11:59 PM',
    '25-Jan-30',
    'Friday, January 25th, 2030',
    '2030-01-25T23:30:00.000-05:00',
    '2030-01-25 00:00:00 UTC',
    '47508',
  ])('written %s is the day as written', async (text) => {
    expect((await read(fileOf(dated(text))))[0]?.[6]).toBe('2030-01-25');
  });

  it('that could be in either order is read as the rest of the file, or the sender, says', async () => {
    const unclear = dated('01/02/2030');
    expect((await read(fileOf(unclear, dated('13/02/2030'))))[0]?.[6]).toBe('2030-02-01');
    expect((await read(fileOf(unclear, dated('01/13/2030'))))[0]?.[6]).toBe('2030-01-02');
    expect((await read(fileOf(unclear), { dateOrder: 'mdy' }))[0]?.[6]).toBe('2030-01-02');
  });
});

describe('a settlement file', () => {
  const good = paying('5.00');

  it.each([
    ['', /^Line 1: there is no header/],
    ['Title\ntransaction_id,reference,type,amount', /^Line 2: the header lacks currency, date/],
    [`${header},Amount`, /^Line 1: the header has amount twice/],
    [fileOf(good, paying('1.005')), /^Line 3: the amount "1.005" has more decimals than the 2/],
    [fileOf(paying('10.5', 'JPY')), /^Line 2: .* more decimals than the 0 of JPY/],
    [fileOf(paying('1,234')), /^Line 2: the amount "1,234" is ambiguous/],
    [fileOf(paying('1.000', 'JPY')), /ambiguous/],
    [fileOf(paying('1,234', 'KWD'), good, paying('5,00')), /^Line 4: the file mixes decimal/],
    [fileOf(dated('13/1/30'), dated('1/13/30'), dated('1/2/30')), /^Line 4: the file mixes day/],
    [fileOf(paying('NaN')), /not a decimal number/],
    [fileOf(paying('1,23,4')), /not a decimal number/],
    [fileOf(paying('USD 5.00')), /not a decimal number/],
    [fileOf(paying('')), /the amount is missing/],
    [fileOf(paying('90071992547409.92')), /too large/],
    [fileOf(paying('5', 'EURO')), /the currency "EURO"/],
    [fileOf(dated('01/02/2030')), /^Line 2: the date "01\/02\/2030" is ambiguous/],
    [fileOf(dated('2030-02-30')), /is not a day/],
    [fileOf(dated('soon')), /is not a day/],
    [fileOf('t,r,fee,1,EUR,2030-01-25'), /the type "fee"/],
    [fileOf('t,r,charge,-1,EUR,2030-01-25'), /is negative/],
    [fileOf(',,charge,1,EUR,2030-01-25'), /neither a transaction_id nor a reference/],
    [fileOf('t,r,charge,1,50,EUR,2030-01-25'), /more cells than the header/],
    [fileOf(good, '', 't,r,charge,1'), /^Line 4: the currency is missing/],
    [fileOf(good, 't,"r,charge,1,EUR,2030-01-25'), /^Line 3: a quote is not closed/],
    [fileOf(`t,${'r'.repeat(201)},charge,1,EUR,2030-01-25`), /more than 200 characters/],
    [fileOf(good, 'r'.repeat(70_000)), /^Line 3: .* longer than 64 KB/],
    [fileOf(good, ','.repeat(140_000)), /^Line 3: .* longer than 64 KB/],
    [fileOf(good, 'Total,,,-6.00,,'), /^Line 3: the total "-6.00" .* come to -5.00/],
    [fileOf(good, paying('5', 'USD'), 'Total,,,10,,'), /a total needs a currency/],
  ])('is refused with its line and cause (%#)', async (file, message) => {
    await expect(read(file)).rejects.toThrow(message);
  });

  it('keeps its order when only its last row explains the thousands before it', async () => {
    const rows = await read(fileOf(...Array(2500).fill(dated('1/2/2030')), dated('13/2/2030')));
    expect(rows.map(([line]) => line)).toEqual(rows.map((_, index) => index + 2));
    expect([rows.length, rows[0]?.[6]]).toEqual([2501, '2030-02-01']);
  });

  it('may have spaces round its quotes', async () => {
    const padded = ' "t" , " r " , "refund" , "5.00" , "EUR" , "2030-01-25" ';
    expect(await read(fileOf(padded))).toEqual(await read(fileOf(good)));
  });

  it('may repeat its header, end in totals, and be in UTF-16', async () => {
    const file = fileOf(good, header, paying('7', 'USD'), 'Total,,,-5.00,EUR,', ',Sum,,7,USD,');
    const rows = await read(Buffer.from(`\ufeff${file}`, 'utf16le'));
    expect(rows.map(([line]) => line)).toEqual([2, 4]);
  });

  const transaction = fc.record({
    id: fc.stringMatching(/^[a-z0-9][\w,;"é.-]{0,12}$/),
    type: fc.constantFrom('charge', 'refund'),
    amount: fc.oneof(fc.nat(2_000_000), fc.maxSafeNat()),
    currency: fc.constantFrom('EUR', 'JPY', 'KWD'),
    day: fc.integer({ min: 13, max: 28 }),
  });
  const shape = fc.record({
    bom: fc.constantFrom('', '\ufeff'),
    end: fc.constantFrom('\n', '\r\n', '\r'),
    delimiter: fc.constantFrom(',', ';', '\t'),
    title: fc.subarray(['Settlement, "January"; amount', '']),
    gap: fc.constantFrom(0, 1, 2),
    isLoud: fc.boolean(),
    isSigned: fc.boolean(),
    order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6], { minLength: 7 }),
    date: fc.constantFrom('2030-01-D', 'D.01.2030', 'D/1/2030', '1/D/30', 'D Jan 2030'),
    chunkBytes: fc.integer({ min: 1, max: 300 }),
  });

  it('gives the same rows, with their true lines, however it was saved', async () => {
    const property = fc.asyncProperty(fc.array(transaction), shape, async (transactions, saved) => {
      const { delimiter, end, isLoud } = saved;
      const cased = (text: string) => (isLoud ? ` ${text.toUpperCase().replace('_', ' ')} ` : text);
      const quoted = (cell = '') =>
        /[,;"\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
      const lineOf = (cells: string[]) =>
        saved.order.map((at) => quoted(cells[at])).join(delimiter);
      const lines = [...saved.title, lineOf([...header.split(','), 'note'].map(cased))];

      const expected = transactions.map(({ id, type, amount, currency, day }) => {
        lines.push(...['', delimiter.repeat(6)].slice(0, saved.gap));
        const line = lines.length + 1;
        const sign = saved.isSigned && type === 'refund' ? '-' : '';
        const figure = decimalOf({ amount, currency }).replace('.', delimiter === ';' ? ',' : '.');
        const date = saved.date.replace('D', String(day));
        const cells = [id, `r${id}`, cased(type), sign + figure, currency.toLowerCase(), date];
        lines.push(...lineOf([...cells, `two${end}lines`]).split(end));
        return [line, id, `r${id}`, type, amount, currency, `2030-01-${day}`];
      });
      expect(await read(saved.bom + lines.join(end), {}, saved.chunkBytes)).toEqual(expected);
    });
    await fc.assert(property, { ...seeded, numRuns: 150 });
  });

  it('never has an amount rounded, nor a digit of it dropped', async () => {
    const text = fc.stringMatching(/^[0-9]{1,5}[., ]?[0-9]{0,4}[.,]?[0-9]{0,4}$/);
    const significant = (digits: string) => digits.replace(/\D/g, '').replace(/^0+|0+$/g, '');
    const currencies = fc.constantFrom('EUR', 'JPY', 'KWD');
    let taken = 0;
    const property = fc.asyncProperty(text, currencies, async (written, currency) => {
      const rows = await read(fileOf(paying(written, currency))).catch((error: unknown) => {
        expect(error).toBeInstanceOf(Unreadable);
      });
      if (!rows) return;
      taken++;
      expect(significant(String(rows[0]?.[4]))).toBe(significant(written));
      if (/^\d+$/.test(written)) {
        expect(rows[0]?.[4]).toBe(+written * 10 ** Number(exponentOf(currency)));
      }
    });
    await fc.assert(property, { ...seeded, numRuns: 300 });
    expect(taken).toBeGreaterThan(50);
  });
});

describe('comparing', () => {
  const day = '2030-06-30';
  const covering = (days = [day], timeZone = 'UTC', receivedAt = Infinity) =>
    new Coverage({ days, timeZone, receivedAt });
  const ours = (time = '12:00:00', transactionId: string | null = 't1'): Transaction => {
    const from = Date.parse(`${day}T${time}Z`);
    const made = { from, to: transactionId ? from + 2000 : Infinity };
    const sum = { amount: 100, currency: 'EUR' };
    return { paymentId: 'p', type: 'charge', reference: 'r', transactionId, ...sum, made };
  };
  const row = (line: number, changes = {}): Row => {
    const usual = { id: 't1', reference: 'r', type: 'charge', amount: 100, currency: 'EUR', day };
    return [line, ...Object.values({ ...usual, ...changes })] as unknown as Row;
  };
  const found = (rows: Row[], transactions = [ours()], coverage = covering()) => {
    const { matched, breaks, undecided } = compare(rows, transactions, coverage);
    const named = breaks.map(({ kind, line = '' }) => `${kind}${line}`);
    return [...Array(matched).fill('match'), ...named, ...undecided.map(() => 'undecided')];
  };

  it.each([
    [[row(2, { id: 'T1', reference: 'other' })], ['match']],
    [[row(2, { id: '' })], ['match']],
    [[row(2, { day: '2030-07-01' })], ['match']],
    [[row(2, { day: '2030-07-02' })], ['onlyTheirs2', 'onlyOurs']],
    [[row(2, { type: 'refund' })], ['onlyTheirs2', 'onlyOurs']],
    [[row(2, { amount: 101 })], ['amount2']],
    [[row(2, { amount: 1, currency: 'JPY' })], ['currency2']],
    [
      [row(2), row(3)],
      ['match', 'duplicate3'],
    ],
    [
      [row(2, { id: 't2' }), row(3)],
      ['match', 'duplicate2'],
    ],
  ])('%j gives %j', (rows, expected) => {
    expect(found(rows)).toEqual(expected);
  });

  it('calls the repeat of an unknown row a duplicate', () => {
    expect(found([row(2), row(3)], [])).toEqual(['onlyTheirs2', 'duplicate3']);
  });

  it('matches a charge whose outcome is unknown, and does not miss it', () => {
    expect(found([row(2)], [ours('12:00:00', null)])).toEqual(['match']);
    expect(found([], [ours('12:00:00', null)], covering([day], 'UTC', 2e12))).toEqual([]);
  });

  it('misses only what surely falls on the days of the file, before it came', () => {
    const atMidnight = [ours('23:59:59')];
    expect(found([], atMidnight)).toEqual(['undecided']);
    expect(found([], atMidnight, covering([day, '2030-07-01']))).toEqual(['onlyOurs']);
    expect(found([], [ours()], covering(['2030-06-29', '2030-07-01']))).toEqual([]);
    expect(found([], [ours()], covering([day], 'UTC', Date.parse(day)))).toEqual([]);
    expect(found([], [ours('22:30:00')], covering([day], 'Europe/Berlin'))).toEqual([]);
  });
});
