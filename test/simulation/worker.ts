// The bundle's entry point: it runs the seeds that its parent sends, one at a time.
import { runSeed } from './run.ts';

process.on('message', async ({ seed, isTraced }: { seed: number; isTraced: boolean }) => {
  process.send?.(await runSeed(seed, isTraced));
});
process.send?.('ready');
