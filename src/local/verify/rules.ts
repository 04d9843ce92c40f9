import pMap from 'p-map';
import type { Recorded } from '../../kernel/index.ts';
import type { Store } from '../../kernel/ports/store.ts';
import type { Aggregate } from '../../kernel/slices/aggregate.ts';
import type { EventSchemas, RecordedEvent } from '../../kernel/slices/events.ts';
import { UnavailableError } from '../../kernel/support/errors.ts';
import type { Books } from './books.ts';
import type { Finding, Findings } from './findings.ts';
import type { Folded } from './reading.ts';

export interface Tools {
  readonly store: Store;
  readonly findings: Findings;
  readonly books: Books;
}

interface Hooks<Event, State> {
  /** For each event, in the order of the feed, which keeps the two sides of an entry close. */
  post?(event: Event, tools: Tools): void | Promise<void>;
  /** For each event of a stream, with the state after it. */
  step?(state: State, event: Event, tools: Tools): void;
  /** Once for each stream. */
  end?(stream: Folded<State>, name: string, tools: Tools): void | Promise<void>;
  /** False while the stream's own outcome is open, and so what it makes due. */
  isSettled?(state: State): boolean;
}

/** What an audit checks of the streams of one aggregate, beyond what it checks of all. */
export interface Rule extends Hooks<Recorded, unknown> {
  readonly category: string;
}

export function rule<Events extends EventSchemas, State>(
  { category }: Aggregate<Events, State>,
  hooks: Hooks<RecordedEvent<Events>, State>,
): Rule {
  return { ...(hooks as Hooks<Recorded, unknown>), category };
}

const concurrency = 16;

/** What cannot be parsed or folded is a finding, and the audit goes on. An outage ends it. */
export async function checkEach<Subject>(
  subjects: Iterable<readonly [where: string, Subject]>,
  findings: Findings,
  check: Finding['check'],
  run: (where: string, subject: Subject) => Promise<void>,
): Promise<void> {
  await pMap(
    subjects,
    ([where, subject]) =>
      run(where, subject).catch((error: unknown) => {
        if (error instanceof UnavailableError || !(error instanceof Error)) throw error;
        // A parser's message would quote what it read, which may be personal.
        findings.damage(check, where, `holds or refers to something unreadable (${error.name})`);
      }),
    { concurrency },
  );
}
