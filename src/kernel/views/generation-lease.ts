import type { Projection } from '../slices/projection.ts';
import { UnavailableError } from '../support/errors.ts';
import { Lease } from '../writing/lease.ts';
import type { Streams } from '../writing/streams.ts';
import { allViews, generations, type ViewStates } from './generations.ts';

export { leaseMs } from '../writing/lease.ts';

/** Keeps the old copy fresh for the instances that read it until their lease ends. */
const retiredLifeMs = 10_000;

/** What this instance knows of the views' generations. */
export class GenerationLease extends Lease<ViewStates> {
  constructor(streams: Streams) {
    super(streams, generations, allViews);
  }

  async toRead(view: Projection): Promise<number> {
    return (await this.state())[view.name]?.live.generation ?? 1;
  }

  /** Newest first, so that a reader who moves to a newer one never sees less. */
  async toWrite(view: Projection): Promise<number[]> {
    const state = (await this.state())[view.name];
    if (!state) return [1];
    const { live, building, retired } = state;
    // Also after the switch: a rebuild can be over long before the last old instance has gone.
    if ((building ?? live).version > view.version) {
      throw new UnavailableError(
        `A newer version of "${view.name}" was deployed. If that was undone, rebuild the view.`,
      );
    }
    const written = [live.generation];
    if (building && building.generation !== live.generation) written.unshift(building.generation);
    if (retired && Date.now() < Date.parse(retired.at) + retiredLifeMs) {
      written.push(retired.generation);
    }
    return written;
  }
}
