import { LRUCache } from 'lru-cache';
import { catalog } from '../../domain/index.ts';
import type { FeedItem, Store } from '../../kernel/ports/store.ts';
import { partsOfStream } from '../../kernel/slices/ids.ts';
import { commitKey, commitsInFeed } from '../../kernel/writing/commits.ts';
import type { Receipt } from '../../kernel/writing/receipts.ts';
import { Books } from './books.ts';
import type { Findings } from './findings.ts';
import { moneyRules } from './money.ts';
import { personalRules } from './personal.ts';
import { folded, lastEvent } from './reading.ts';
import { checkEach, type Tools } from './rules.ts';
import { stockRules } from './stock.ts';
import { auditStream, type Kind } from './stream.ts';
import { liveViews, ViewPartitions, type LiveView } from './view-partitions.ts';

const allRules = [...stockRules, ...moneyRules, ...personalRules];
const itemsPerPage = 500;
/** The feed of a busy store never ends, and its physical partitions take turns to give a page. */
const mostLatePages = 64;

export interface Verdict {
  readonly streams: number;
  readonly events: number;
  readonly found: number;
  /** Differences that work under way explains. */
  readonly inFlight: number;
  /** The views that are being filled, or that wait for a rebuild. */
  readonly viewsLeftOut: readonly string[];
}

/** Walks the feed once, up to `startedAt`, and audits each stream where it opens. It writes nothing. */
export async function audit(
  store: Store,
  findings: Findings,
  startedAt = Infinity,
): Promise<Verdict> {
  const tools: Tools = { store, findings, books: new Books() };
  const views = await liveViews(store, catalog);
  const partitions = new ViewPartitions(views);
  const kinds = new Map<string, Kind>();
  for (const [category, of] of catalog.aggregates) {
    const rules = allRules.filter((rule) => rule.category === category);
    const own = views.filter(({ view }) => view.source.category === category);
    kinds.set(category, { of, rules, views: own });
  }
  const counts = { streams: 0, events: 0, late: 0 };
  const headless = new Set<string>();
  const storedUpTo = new LRUCache<string, number>({ max: 10_000 });

  async function checkEnds({ of }: Kind, name: string, id: string, version: number): Promise<void> {
    if ((storedUpTo.get(name) ?? 0) >= version) return;
    const stored = (await lastEvent(store, of, id))?.version ?? 0;
    storedUpTo.set(name, Math.max(stored, version));
    if (stored < version) {
      findings.damage('versions', name, `ends at version ${stored}, but acknowledged ${version}`);
    }
    if (stored > 0 && !(await store.read('events', name, commitKey(1))) && !headless.has(name)) {
      headless.add(name);
      findings.damage('versions', name, 'has lost its opening commit');
    }
  }

  async function visit(name: string, item: FeedItem): Promise<void> {
    const { category, id } = partsOfStream(name);
    const kind = kinds.get(category);
    if (!kind) return;
    if (item.id.startsWith('receipt.')) {
      return checkEnds(kind, name, id, (JSON.parse(item.body) as Receipt).verdict.version);
    }
    const commit = commitsInFeed([item], kind.of).flat();
    const [first] = commit;
    if (!first) return;
    if (Date.parse(first.occurredAt) > startedAt) {
      counts.late++;
      return;
    }
    counts.events += commit.length;
    for (const event of commit) for (const rule of kind.rules) await rule.post?.(event, tools);
    if (item.id !== commitKey(1)) return checkEnds(kind, name, id, first.version);
    counts.streams++;
    await auditStream(kind, id, partitions, tools);
  }

  for (let cursor: string | undefined, latePages = 0; latePages < mostLatePages;) {
    const page = await store.feed('events', cursor, itemsPerPage);
    if (page.items.length === 0) break;
    const { events, late } = counts;
    const items = page.items.map((item) => [item.partition, item] as const);
    await checkEach(items, findings, 'versions', visit);
    latePages = counts.events === events && counts.late > late ? latePages + 1 : 0;
    ({ cursor } = page);
  }

  await partitions.check(tools);
  await tools.books.close(findings, async (name) => {
    const { category, id } = partsOfStream(name);
    const kind = kinds.get(category);
    const { state, ending = [] } = kind ? await folded(store, kind.of, id) : {};
    return { ending, isSettled: !kind?.rules.some((rule) => rule.isSettled?.(state) === false) };
  });
  findings.close();
  const generationsOf = (all: readonly LiveView[]): string =>
    all.map(({ generation }) => generation).join();
  if (
    findings.found > 0 &&
    generationsOf(await liveViews(store, catalog)) !== generationsOf(views)
  ) {
    throw new Error(
      'A rebuild ended meanwhile, so findings in views may be false. Run this again.',
    );
  }
  const checked = new Set(views.map(({ view }) => view.name));
  const viewsLeftOut = [...catalog.projections.keys()].filter((name) => !checked.has(name));
  const { found, inFlight } = findings;
  return { streams: counts.streams, events: counts.events, found, inFlight, viewsLeftOut };
}
