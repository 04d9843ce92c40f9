import type { Projection } from '../slices/projection.ts';
import { UnavailableError } from '../support/errors.ts';
import type { Streams } from '../writing/streams.ts';
import { allViews, generations, type ViewState, type ViewStates } from './generations.ts';

/** No instance acts on knowledge older than this, so a rebuild that waits this long is known to all. */
export const leaseMs = 1000;
/** Keeps the old copy fresh for the instances that read it until their lease ends. */
const retiredLifeMs = 10_000;

/** What this instance knows of the views' generations. */
export class GenerationLease {
  readonly #streams: Streams;
  #lease: { states: Promise<ViewStates>; until: number } | undefined;

  constructor(streams: Streams) {
    this.#streams = streams;
  }

  /** For when this instance has seen the generations change. */
  readonly end = (): void => {
    this.#lease = undefined;
  };

  async toRead(view: Projection): Promise<number> {
    return (await this.#stateOf(view))?.live.generation ?? 1;
  }

  /** Newest first, so that a reader who moves to a newer one never sees less. */
  async toWrite(view: Projection): Promise<number[]> {
    const state = await this.#stateOf(view);
    if (!state) return [1];
    const { live, building, retired } = state;
    if (building && building.version > view.version) {
      throw new UnavailableError(`A newer version of "${view.name}" is being deployed.`);
    }
    const written = [live.generation];
    if (building && building.generation !== live.generation) written.unshift(building.generation);
    if (retired && Date.now() < Date.parse(retired.at) + retiredLifeMs) {
      written.push(retired.generation);
    }
    return written;
  }

  async #stateOf({ name }: Projection): Promise<ViewState | undefined> {
    const now = performance.now();
    if (!this.#lease || now >= this.#lease.until) {
      const states = this.#streams.current(generations, allViews).then(({ state }) => state);
      states.catch(this.end);
      this.#lease = { states, until: now + leaseMs };
    }
    return (await this.#lease.states)[name];
  }
}
