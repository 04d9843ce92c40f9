import { context } from '../../kernel/index.ts';
import * as deadLetter from './dead-letter.ts';
import * as parkedMessages from './parked-messages.ts';
import * as parking from './parking.ts';
import * as projectionStatus from './projection-status.ts';
import * as rebuilds from './rebuilds.ts';
import * as republication from './republication.ts';
import * as status from './status.ts';
import * as streamEvents from './stream-events.ts';

export const operations = context('Operations', [
  status,
  streamEvents,
  deadLetter,
  parking,
  parkedMessages,
  republication,
  rebuilds,
  projectionStatus,
]);
