import assert from 'node:assert/strict';
import { unrefused } from '../consuming/actor.ts';
import { service } from '../slices/access.ts';
import type { Command, Outcome, Verdict } from '../slices/command.ts';
import type { Processor, ProcessorTools } from '../slices/processor.ts';
import { servicesFor, type Provision } from '../slices/service-port.ts';
import { digest } from '../support/digest.ts';
import { decideOn, type Circumstances } from './decisions.ts';
import { asStored, emptyHistory, historyAmong, withRecorded, type History } from './history.ts';
import { readerOver } from './stated-reader.ts';

export interface Surroundings extends Omit<Circumstances, 'caller'> {
  /** Personal values by reference. */
  readonly personal?: Readonly<Record<string, unknown>>;
  /** What `eachRow` finds, whatever the view. */
  readonly rows?: readonly unknown[];
  /** Where an earlier delivery left off. */
  readonly cursor?: string;
  /** How many times the work runs, as it may after a crash. By default once. */
  readonly runs?: number;
}

export interface Delivered extends Surroundings {
  /** Which event of the history is delivered. By default the last. */
  readonly version?: number;
  readonly provisions?: readonly Provision[];
}

/** A command with its target and input, or a call of another tool. */
type Effect =
  | readonly [command: Command, id: string, input: unknown]
  | { readonly againAt: number }
  | { readonly resumeFrom: string }
  | { readonly forget: string }
  | { readonly alert: string };

export interface Processed {
  /** Of every run, in order, less the commands that are answered as repeats. Gives the last result. */
  thenEffects(...expected: Effect[]): Promise<unknown>;
}

export function processed(history: History, processor: Processor, delivered: Delivered): Processed {
  const { version = history.events.length, provisions = [] } = delivered;
  const event = history.events[version - 1];
  assert.ok(event, `The history has no version ${version}.`);
  const { source, types } = processor;
  assert.ok(
    event.category === source.category &&
      (types === 'opening' ? version === 1 : types.has(event.type)),
    `"${processor.name}" is never sent ${event.type}.`,
  );
  const services = servicesFor(processor.uses, provisions);
  const handle = (tools: ProcessorTools): Promise<unknown> =>
    processor.handle(event, { ...tools, ...services });
  return acted(history, processor.name, handle, delivered);
}

export function acted(
  history: History,
  name: string,
  work: (tools: ProcessorTools) => Promise<unknown>,
  surroundings: Surroundings,
): Processed {
  const named = (effect: Effect): unknown =>
    'length' in effect ? [effect[0].name, effect[1], effect[2]] : effect;
  return {
    async thenEffects(...expected) {
      const effects: Effect[] = [];
      const tools = toolsOver(history, name, surroundings, effects);
      let result: unknown;
      for (let run = 0; run < (surroundings.runs ?? 1); run++) result = await work(tools);
      assert.deepEqual(asStored(effects.map(named)), asStored(expected.map(named)));
      return result;
    },
  };
}

/** Commands are decided for real against the stated streams, so refusals and states are true. */
function toolsOver(
  history: History,
  name: string,
  { now = history.scene.at, beside = [], personal, rows = [], cursor }: Surroundings,
  effects: Effect[],
): ProcessorTools {
  const histories = [history, ...beside.map((other) => other.history)];
  const receipts = new Map<string, Verdict>();
  const historyOf = ({ aggregate: of }: Command, id: string): History =>
    historyAmong(histories, of, id) ?? emptyHistory(of, { ...history.scene, id });

  async function run(command: Command, id: string, input: unknown, step = ''): Promise<Outcome> {
    const before = historyOf(command, id);
    const commandId = digest(command.name, id, step);
    const earlier = receipts.get(commandId);
    if (earlier) return { ...earlier, replayed: true, state: before.stream.state };

    effects.push([command, id, input]);
    const others = histories.map((other) => ({ history: other }));
    const circumstances = { caller: service(name), now, beside: others };
    const { verdict, after, events } = await decideOn(before, command, input, circumstances);
    histories.push(withRecorded(before, events));
    if (events.length > 0 || verdict.refusal) receipts.set(commandId, verdict);
    return { ...verdict, replayed: false, state: after.state };
  }

  // Commands that are sent together take turns, as they do in the kernel.
  let lastTurn: Promise<unknown> = Promise.resolve();
  const attempt = ((command: Command, id: string, input: unknown, step?: string) =>
    (lastTurn = lastTurn.then(() => run(command, id, input, step)))) as ProcessorTools['attempt'];
  const note = (...noted: Effect[]): Promise<void> => Promise.resolve(void effects.push(...noted));

  return {
    ...readerOver(histories, personal),
    attempt,
    send: async (command, ...rest) => unrefused(command, await attempt(command, ...rest)),
    enqueue(orders) {
      for (const { command, input } of orders) command.input.parse(input);
      return note(...orders.map(({ command, id, input }) => [command, id, input] as const));
    },
    againAt: (againAt) => note({ againAt }),
    resumeFrom: (resumeFrom) => note({ resumeFrom }),
    cursor,
    async eachRow(_view, _selection, handle) {
      await Promise.all(rows.map((row) => handle(row as never)));
    },
    answer: () => undefined,
    forget: (forget) => note({ forget }),
    alert: (alert) => void note({ alert }),
    now: () => now,
  };
}
