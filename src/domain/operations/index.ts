import { context } from '../../kernel/index.ts';
import * as audit from './audit.ts';
import * as deadLetter from './dead-letter.ts';
import * as letterCommands from './letter-commands.ts';
import * as letterQueries from './letter-queries.ts';
import * as parkedMessages from './parked-messages.ts';
import * as pausing from './pausing.ts';
import * as projectionStatus from './projection-status.ts';
import * as rebuilds from './rebuilds.ts';
import * as replaying from './replaying.ts';
import * as republication from './republication.ts';
import * as runBatches from './run-batches.ts';
import * as runProgress from './run-progress.ts';
import * as status from './status.ts';
import * as streamEvents from './stream-events.ts';
import * as timeline from './timeline.ts';
import * as triageRun from './triage-run.ts';

export const operations = context('Operations', [
  audit,
  deadLetter,
  letterCommands,
  letterQueries,
  parkedMessages,
  pausing,
  projectionStatus,
  rebuilds,
  replaying,
  republication,
  runBatches,
  runProgress,
  status,
  streamEvents,
  timeline,
  triageRun,
]);
