import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { startGateway } from '../support/gateway.ts';
import { Caller } from './caller.ts';
import { launch, urlOf, type Settings } from './process.ts';
import { checkRepeats, checkSums } from './reckoning.ts';
import { Traffic, type Acknowledged } from './traffic.ts';

const clients = 16;
const mostCommandsInALife = 120;
const rebuildEvery = 25;
const auditEvery = 40;
const settlesWithinMs = 120_000;

/** Kills `waybill start` under load, again and again, and then checks all that it acknowledged. */
export async function killUnderLoad(folder: string, kills: number, print: (line: string) => void) {
  const gateway = await startGateway();
  const settings = {
    DATA_DIR: folder,
    ...gateway.settings,
    GATEWAY_TIMEOUT_MS: '1000',
    LOG_LEVEL: 'warn',
  };
  const acknowledged: Acknowledged[] = [];
  const caller = new Caller(folder);
  const traffic = new Traffic(caller, (command) => acknowledged.push(command));
  let app = launch(['start'], settings);
  const isTrading = { now: true };

  async function trade(): Promise<void> {
    while (isTrading.now) await traffic.errand();
  }

  /** By progress and not by the clock, so that a slow machine too is killed in mid-trade. */
  async function liveAWhile(killed: number): Promise<void> {
    const enough = acknowledged.length + randomInt(mostCommandsInALife);
    if (killed % rebuildEvery === 0) await traffic.rebuild();
    while (acknowledged.length < enough && isTrading.now) await sleep(5);
    await sleep(randomInt(20));
  }

  async function killAll(): Promise<void> {
    let comeUp!: (url: string) => void;
    for (let killed = 0, startMs = 0, isUp = true; killed < kills && isTrading.now;) {
      await (isUp ? liveAWhile(killed) : sleep(startMs * (0.7 + 0.3 * Math.random())));
      if (isUp) caller.url = new Promise((resolve) => (comeUp = resolve));
      const { code, printed } = await app.end('SIGKILL');
      assert.equal(code, null, `Waybill ended by itself:\n${printed}`);
      if (++killed % 10 === 0) print(`${killed} kills, ${acknowledged.length} commands`);
      // With work in flight, none of which may be taken for damage.
      if (killed % auditEvery === 5) await audit(settings);

      const launchedAt = performance.now();
      app = launch(['start'], settings);
      // Every tenth dies as it starts, when it may be recovering from the last.
      isUp = killed % 10 !== 9 || killed === kills;
      if (!isUp) continue;
      comeUp(await urlOf(app));
      startMs = performance.now() - launchedAt;
    }
  }

  try {
    caller.url = await urlOf(app);
    await traffic.openShop();
    const trading = Array.from({ length: clients }, trade);
    await Promise.all([killAll().finally(() => (isTrading.now = false)), ...trading]);

    await checkRepeats(caller, acknowledged);
    const outcomes = await eventually(async () => {
      const { idle } = await caller.read<{ idle: boolean }>('/ops/status');
      assert(idle, 'Waybill is not idle');
      return checkSums(caller, gateway, acknowledged);
    });
    const { deadLetters } = await caller.read<{ deadLetters: number }>('/ops/status');
    assert.equal(deadLetters, 0, 'Messages were parked');
    const verdict = await audit(settings);
    assert.doesNotMatch(verdict, /in flight|Not checked/);
    return { commands: acknowledged.length, repeats: caller.repeats, outcomes, verdict };
  } finally {
    isTrading.now = false;
    await app.end('SIGKILL');
    await gateway.close();
  }
}

async function audit(settings: Settings): Promise<string> {
  const { code, printed } = await launch(['verify'], settings).ended;
  assert.equal(code, 0, printed);
  return printed;
}

/** A charge or refund that a kill cut off is looked up later, and is not counted against `idle`. */
async function eventually<Result>(check: () => Promise<Result>): Promise<Result> {
  for (const deadline = Date.now() + settlesWithinMs; ; await sleep(250)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
