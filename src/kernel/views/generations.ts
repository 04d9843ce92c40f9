import { z } from 'zod';
import { aggregate } from '../slices/aggregate.ts';
import type { Projection } from '../slices/projection.ts';
import type { Reader } from '../slices/tools.ts';

const ofView = z.object({ view: z.string(), generation: z.int() });
const progress = z.object({ walked: z.int(), remaining: z.int(), cursor: z.string().optional() });

/** A copy of a view, and the version of the projection that it is for. */
interface Copy {
  readonly generation: number;
  readonly version: number;
}

export interface ViewState {
  readonly live: Copy;
  /** The live copy has not yet been given the history from before it. */
  readonly isPartial?: true;
  readonly building?: Copy & z.output<typeof progress> & { batchSize: number; startedAt: string };
  /** The generation that was live before, and when it ceased to be. */
  readonly retired?: { readonly generation: number; readonly at: string };
}

export type ViewStates = Readonly<Record<string, ViewState>>;

const noViews: ViewStates = {};

/** There is one stream, so that an instance learns of every view with one read. */
export const allViews = 'all';

/** Which copy of each view is read, and which is being built beside it. */
export const generations = aggregate('generations', {
  events: {
    /** The store had no history, so these are complete as they stand. */
    ViewsAdopted: z.object({ versions: z.record(z.string(), z.int()) }),
    RebuildStarted: ofView.extend({
      version: z.int(),
      batchSize: z.int(),
      abandons: z.int().optional(),
    }),
    RebuildAdvanced: ofView.extend(progress.shape),
    RebuildFinished: ofView.extend({ version: z.int(), retires: z.int().optional() }),
  },
  initial: noViews,
  evolve: {
    ViewsAdopted: (_, { versions }) =>
      Object.fromEntries(
        Object.entries(versions).map(([view, version]) => [
          view,
          { live: { generation: 1, version } },
        ]),
      ),
    RebuildStarted(views, { view, generation, version, batchSize }, { occurredAt: startedAt }) {
      const building = { generation, version, batchSize, startedAt, walked: 0, remaining: 0 };
      const live = { generation: 1, version: generation === 1 ? version : 1 };
      return {
        ...views,
        [view]: {
          ...(views[view] ?? { live, isPartial: true }),
          building,
        },
      };
    },
    RebuildAdvanced(views, { view, walked, remaining, cursor }) {
      const state = views[view];
      if (!state?.building) return views;
      const building = {
        ...state.building,
        walked: state.building.walked + walked,
        remaining,
        cursor,
      };
      return { ...views, [view]: { ...state, building } };
    },
    RebuildFinished(views, { view, generation, version, retires }, { occurredAt: at }) {
      const retired = retires === undefined ? undefined : { generation: retires, at };
      return { ...views, [view]: { live: { generation, version }, retired } };
    },
  },
});

/** False while a new or changed projection is still filling itself, and would give a wrong total. */
export async function isFilled({ read, system }: Reader, view: Projection): Promise<boolean> {
  const state = (await read(generations, allViews)).state[view.name];
  return state ? !state.isPartial && state.live.version === view.version : system.isEmpty();
}
