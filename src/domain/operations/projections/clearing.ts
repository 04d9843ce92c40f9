import { generations, processor, type ProcessorTools } from '../../../kernel/index.ts';
import { defaultBatchSize } from './rebuilds.ts';

/** Far longer than any instance goes on reading or writing a generation that has been replaced. */
const clearAfterMs = 60_000;

async function clear(
  view: string,
  generation: number | undefined,
  tools: ProcessorTools,
): Promise<void> {
  if (generation === undefined) return;
  const walk = { view, generation, batchSize: defaultBatchSize, cursor: tools.cursor };
  const { cursor } = await tools.system.clear(walk);
  if (cursor !== undefined) await tools.resumeFrom(cursor);
}

const whenUnused = ({ occurredAt }: { occurredAt: string }): number =>
  Date.parse(occurredAt) + clearAfterMs;

export const clearGenerations = processor('clear-generations', {
  source: generations,
  on: {
    RebuildStarted: {
      due: whenUnused,
      run: ({ data }, tools) => clear(data.view, data.abandons, tools),
    },
    RebuildFinished: {
      due: whenUnused,
      run: ({ data }, tools) => clear(data.view, data.retires, tools),
    },
  },
});
