import { statSync } from 'node:fs';
import { join } from 'node:path';
import { loadingSettings, publishTo } from '../test/package/published-app.ts';
import type { Settings } from './load.ts';
import { withFolder } from './support/folder.ts';
import { highest, median, sum } from './support/numbers.ts';
import { figure, printTable } from './support/terminal.ts';

/** From the import of `main` to the last registration, in a new process each time. */
export const benchPackage = ({ runs }: Settings): Promise<void> =>
  withFolder(async (folder) => {
    const { root, files, load } = await publishTo(folder);
    const timesMs: number[] = [];
    while (timesMs.length < runs) {
      const app = await load(loadingSettings);
      timesMs.push(app.loadMs);
      await app.stop();
    }
    const megabytes = sum(files.map((file) => statSync(join(root, file)).size)) / 1e6;
    const times = [median(timesMs), highest(timesMs)].map((ms) => figure(ms));
    printTable(
      ['', 'Files', 'MB', 'Median ms', 'Slowest ms'],
      [['Package', figure(files.length), figure(megabytes, 1), ...times]],
    );
  });
