import { accounts, type Line } from './accounts.ts';
import {
  applyLoad,
  measure,
  takeTurns,
  warmUpSeconds,
  type Result,
  type Settings,
} from './load.ts';
import { withPeer } from './peer.ts';
import { printResults } from './report.ts';
import { connections, type Api } from './support/api.ts';
import { sum } from './support/numbers.ts';
import { untilIdle, withWaybill } from './support/waybill.ts';
import { atLeast, ratio, type Target } from './targets.ts';

/** The warm-up has accounts of its own, so that the timed streams start empty. */
async function warmedUp(api: Api, count: number, seconds: number) {
  const [warmUp, timed] = [accounts('warm-up', 100), accounts('timed', count)];
  await warmUp.open(api);
  await timed.open(api);
  await applyLoad(connections, warmUpSeconds, (sequence) => warmUp.deposit(api, sequence));
  const load = () => applyLoad(connections, seconds, (sequence) => timed.deposit(api, sequence));
  return { ...timed, load, warmUp };
}

/** A conflict, like any answer that is neither a success nor a call to wait, ends the benchmark. */
const onWaybill = (count: number, seconds: number): Promise<Result> =>
  withWaybill(async (waybill) => {
    const { staff } = waybill;
    const timed = await warmedUp(staff, count, seconds);
    await untilIdle(waybill);
    // Reading the statements is timed too, so it is warmed up too.
    await applyLoad(1, warmUpSeconds, () => timed.warmUp.checkLastLines(staff));

    const result = await measure(waybill, timed.load, async () => {
      await untilIdle(waybill);
      await timed.checkLastLines(staff);
    });
    await timed.checkBalances(staff);
    await timed.check("The statement's sum", async (path) =>
      sum((await staff.list<Line>(`${path}/statement`)).map(({ amount }) => amount)),
    );
    return result;
  });

const onPeer = (name: 'emmett' | 'echo', count: number, seconds: number): Promise<Result> =>
  withPeer(name, async (api, server) => {
    const timed = await warmedUp(api, count, seconds);
    const result = await measure(server, timed.load);
    if (name === 'emmett') await timed.checkBalances(api);
    return result;
  });

export async function benchDeposits({ seconds, runs }: Settings): Promise<Target[]> {
  const results = await takeTurns(runs, {
    'Emmett, 1,000 accounts': () => onPeer('emmett', 1000, seconds),
    'Waybill, 1,000 accounts': () => onWaybill(1000, seconds),
    'Emmett, one account': () => onPeer('emmett', 1, seconds),
    'Waybill, one account': () => onWaybill(1, seconds),
    'The limit: an echo on node:http': () => onPeer('echo', 1000, seconds),
  });
  printResults(results);
  const [emmett, spread, , single] = Object.values(results);
  return [
    atLeast(4, 'Deposits a second, × Emmett', ratio('perSecond', spread, emmett)),
    atLeast(1, 'Deposits to one account, × those to 1,000', ratio('perSecond', single, spread)),
  ];
}
