/** What a slice is written with. */
export { identify, type DeadLetter, type Received } from './consuming/deliveries.ts';
export { allConsumers, pauses } from './consuming/pauses.ts';
export { commandQueue } from './publishing/topology.ts';
export { isOwner, isVisible, person } from './slices/access.ts';
export { aggregate, type Stream } from './slices/aggregate.ts';
export { catalogOf, context } from './slices/catalog.ts';
export { dossier } from './slices/dossier.ts';
export {
  metadata,
  traceAfter,
  type Evolve,
  type NewEvent,
  type Recorded,
  type Trace,
} from './slices/events.ts';
export { id, sortable, streamId, sub } from './slices/ids.ts';
export { allPages, cursorAfter, pageOf, paging, type Page } from './slices/paging.ts';
export { personal, personalRef } from './slices/personal.ts';
export { processor, type ProcessorTools } from './slices/processor.ts';
export {
  partitionsFor,
  projection,
  readerPartition,
  shardOf,
  shards,
  type Counts,
  type Projection,
} from './slices/projection.ts';
export { everyItem, query, type QueryTools } from './slices/query.ts';
export { refuse } from './slices/refusal.ts';
export { retention } from './slices/retention.ts';
export { port } from './slices/service-port.ts';
export { sharing } from './slices/sharing.ts';
export type { Actor, FeedIndex, Note, Reader, Selection } from './slices/tools.ts';
export { upload } from './slices/upload.ts';
export { digest } from './support/digest.ts';
export { classifications, PermanentError, UnavailableError } from './support/errors.ts';
export { allViews, generations, isFilled, type ViewState } from './views/generations.ts';
