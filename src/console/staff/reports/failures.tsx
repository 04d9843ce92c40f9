import { BarChart } from '@mantine/charts';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { inWords } from '../../format/words.ts';
import { Panel } from '../../ui/panel.tsx';
import { Stat, Stats } from '../parts/stats.tsx';
import { Report } from './report.tsx';
import { chartStyle, pointsOf, sumOf } from './series.ts';

type Row = ItemOf<'/reports/failures'>;

const colours: Record<Row['reason'], string> = {
  soldOut: 'indigo.6',
  paymentDeclined: 'orange.6',
  insufficientFunds: 'teal.6',
  timeout: 'red.7',
};
const series = Object.entries(colours).map(([name, color]) => ({
  name,
  color,
  label: inWords(name),
}));

const countOf = (rows: Row[], wanted: string): number =>
  sumOf(rows, ({ reason, count }) => (reason === wanted ? count : 0));
const countsOf = (rows: Row[]): object =>
  Object.fromEntries(series.map(({ name }) => [name, countOf(rows, name)]));

export function Failures(): ReactNode {
  return (
    <Report name="failures" usualDays={[-13, 0]}>
      {({ items, ...range }) => (
        <>
          <Stats>
            {series.map(({ name, label }) => (
              <Stat key={name} label={label} value={countOf(items, name)} />
            ))}
          </Stats>
          <Panel title="Failed bookings" description="By the day, in UTC, on which they failed.">
            <BarChart
              {...chartStyle}
              type="stacked"
              data={pointsOf(range, items, countsOf)}
              series={series}
              yAxisProps={{ allowDecimals: false }}
            />
          </Panel>
        </>
      )}
    </Report>
  );
}
