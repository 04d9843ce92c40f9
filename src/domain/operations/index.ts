import { context } from '../../kernel/index.ts';
import * as runBatches from './dead-letter-runs/run-batches.ts';
import * as runProgress from './dead-letter-runs/run-progress.ts';
import * as triageRun from './dead-letter-runs/triage-run.ts';
import * as deadLetter from './dead-letters/dead-letter.ts';
import * as letterCommands from './dead-letters/letter-commands.ts';
import * as letterQueries from './dead-letters/letter-queries.ts';
import * as parkedMessages from './dead-letters/parked-messages.ts';
import * as pausing from './dead-letters/pausing.ts';
import * as replaying from './dead-letters/replaying.ts';
import * as audit from './history/audit.ts';
import * as streamEvents from './history/stream-events.ts';
import * as timeline from './history/timeline.ts';
import * as clearing from './projections/clearing.ts';
import * as projectionStatus from './projections/projection-status.ts';
import * as rebuilds from './projections/rebuilds.ts';
import * as republication from './republication.ts';
import * as status from './status.ts';

export const operations = context('Operations', [
  audit,
  deadLetter,
  letterCommands,
  letterQueries,
  parkedMessages,
  pausing,
  projectionStatus,
  rebuilds,
  clearing,
  replaying,
  republication,
  runBatches,
  runProgress,
  status,
  streamEvents,
  timeline,
  triageRun,
]);
