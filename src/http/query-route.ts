import type { Kernel } from '../kernel/kernel.ts';
import type { Page } from '../kernel/slices/paging.ts';
import type { Query } from '../kernel/slices/query.ts';
import { Refusal } from '../kernel/slices/refusal.ts';
import { positionsOf } from './consistency-token.ts';
import { csvResponse, firstPage } from './csv.ts';
import { accepts, json, type Call, type Response } from './exchange.ts';
import { refusalProblem, validated } from './problems.ts';

export function queryRoute(query: Query, kernel: Kernel): (call: Call) => Promise<Response> {
  return async ({ request, parameters, searchParameters, caller }) => {
    const input = validated(query.input, { ...searchParameters, ...parameters });
    const tools = { ...kernel.readerShowing(positionsOf(request)), caller, now: Date.now() };
    const show = async (page?: object): Promise<unknown> => {
      const shown = await query.show({ ...input, ...page }, tools);
      if (shown instanceof Refusal) throw refusalProblem(shown, query.refusals);
      return shown;
    };

    if (query.csv && accepts(request, 'text/csv')) {
      const list = show as (page: object) => Promise<Page<unknown>>;
      return csvResponse(query, await list(firstPage), (cursor) => list({ ...firstPage, cursor }));
    }
    const shown = await show();
    const { version } = shown as { version?: number };
    return json(200, shown, version === undefined ? {} : { etag: `"${version}"` });
  };
}
