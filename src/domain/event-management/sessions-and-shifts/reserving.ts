import { z } from 'zod';
import { processor, refuse, type Actor } from '../../../kernel/index.ts';
import { diariesFor, makeEntry, strikeEntry } from './diary.ts';
import { engagement, type Plan, type Subject } from './engagement.ts';
import { engagementAnswer } from './planning.ts';

export const confirmPlan = engagement.command('confirm', {
  input: engagement.events.EngagementScheduled,
  answer: engagementAnswer,
  refusals: { already_cancelled: 'It was cancelled meanwhile.' },
  decide: ({ status }, data) =>
    status === 'cancelled' ? refuse('already_cancelled') : [{ type: 'EngagementScheduled', data }],
});

export const dropPlan = engagement.command('drop', {
  input: z.object({ code: z.string() }),
  decide: ({ subject }, { code }) => [{ type: 'EngagementRefused', data: { ...subject, code } }],
});

function strike({ engagementId, kind }: Subject, plan: Plan, { send }: Actor): Promise<unknown> {
  const key = { engagementId, revision: plan.revision };
  return Promise.all(diariesFor(kind, plan).map(({ id }) => send(strikeEntry, id, key)));
}

/** A request clears up after itself, so a cancellation that crosses it leaves no entry behind. */
export const keepDiaries = processor('keep-diaries', {
  source: engagement,
  beforeAnswer: true,
  on: {
    EngagementRequested: {
      async run({ data }, tools) {
        const { engagementId, kind, plan, replaces } = data;
        for (const { id, whose } of diariesFor(kind, plan)) {
          await tools.send(makeEntry, id, { entry: { ...data, ...plan }, whose });
        }
        tools.answer(await tools.send(confirmPlan, engagementId, data));
        if (replaces) await strike(data, replaces, tools);
      },
      async refused({ data }, tools, { code, detail }) {
        await strike(data, data.plan, tools);
        const { version } = await tools.send(dropPlan, data.engagementId, { code });
        tools.answer({ version, refusal: { code, detail } });
      },
    },
    EngagementCancelled: ({ data }, tools) => strike(data, data.plan, tools),
  },
});
