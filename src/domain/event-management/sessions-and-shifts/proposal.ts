import { refuse, type NewEvent, type Reader, type Stream } from '../../../kernel/index.ts';
import { closures, orgEvent, refusalBy, type OrgEvent } from '../org-event.ts';
import { isEmpty, isOver, liesWithin, mustEndAfterStart } from '../period.ts';
import { consult, diariesFor, objections, objectionTo, type Reading } from './diary.ts';
import type { engagement, Plan, Subject } from './engagement.ts';

export const planRefusals = {
  ...closures,
  ...objections,
  ends_before_start: mustEndAfterStart,
  outside_event: "It must lie within the event's times.",
  in_the_past: 'It would already be over.',
};

/** A plan, with what the event and the diaries say of it. */
interface Proposal {
  readonly subject: Subject;
  readonly plan: Plan;
  readonly event: Stream<OrgEvent>;
  readonly diaries: readonly { whose: string; reading: Reading }[];
}

export async function propose(
  subject: Subject,
  wanted: Omit<Plan, 'location'>,
  tools: Reader,
): Promise<Proposal> {
  const event = await tools.read(orgEvent, subject.orgEventId);
  const plan = { ...wanted, location: event.state.location };
  const diaries = diariesFor(subject.kind, plan).map(async ({ id, whose }) => ({
    whose,
    reading: await consult(tools, id, { ...subject, ...plan }),
  }));
  return { subject, plan, event, diaries: await Promise.all(diaries) };
}

type Refused = ReturnType<typeof refuse<keyof typeof planRefusals | 'not_found'>>;

export function requestOf(
  proposal: Proposal,
  now: number,
  replaces?: Plan,
): NewEvent<typeof engagement.events>[] | Refused {
  const data = { ...proposal.subject, plan: proposal.plan, replaces };
  return refusalOf(proposal, now) ?? [{ type: 'EngagementRequested', data }];
}

/** Catches all but a race before anything is written. The diaries themselves decide a race. */
function refusalOf({ subject, plan, event, diaries }: Proposal, now: number): Refused | undefined {
  const byEvent = refusalBy(event, now);
  if (byEvent) return byEvent;
  if (isEmpty(plan)) return refuse('ends_before_start');
  if (!liesWithin(plan, event.state)) return refuse('outside_event');
  if (isOver(plan, now)) return refuse('in_the_past');
  const entry = { ...subject, ...plan };
  return diaries
    .map(({ whose, reading }) => objectionTo({ entry, whose }, reading, now))
    .find(Boolean);
}
