import { useSessionStorage } from '@mantine/hooks';
import { newId } from '../../api/new-id.ts';
import type { Input } from '../../api/types.ts';

export type Item = Input<'/bookings', 'post'>['body']['items'][number];

const mostItems = 20;

interface Draft {
  /** Chosen before paying, so that paying again after a lost answer and a reload books nothing. */
  readonly bookingId?: string;
  readonly items: readonly Item[];
}

interface Itinerary extends Draft {
  readonly isFull: boolean;
  readonly has: (item: Item) => boolean;
  readonly add: (items: readonly Item[]) => void;
  readonly replace: (items: readonly Item[]) => void;
}

const textOf = ({ offerId, from, to, quantity }: Item): string =>
  [offerId, from, to, quantity].join('.');

/** What is chosen and not yet booked. It lasts as long as the tab. */
export function useItinerary(): Itinerary {
  const [draft, setDraft] = useSessionStorage<Draft>({
    key: 'waybill.itinerary',
    defaultValue: { items: [] },
    getInitialValueInEffect: false,
  });
  const replace = (items: readonly Item[]): void =>
    setDraft(items.length > 0 ? { bookingId: draft.bookingId ?? newId(), items } : { items });
  const has = (item: Item): boolean => draft.items.map(textOf).includes(textOf(item));
  return {
    ...draft,
    isFull: draft.items.length >= mostItems,
    has,
    add: (items) =>
      replace([...draft.items, ...items.filter((item) => !has(item))].slice(0, mostItems)),
    replace,
  };
}

/** The address that adds these items to its reader's itinerary. */
export function linkTo(items: readonly Item[]): string {
  return `/itinerary/add?${new URLSearchParams(items.map((item) => ['item', textOf(item)]))}`;
}

export function itemsIn(search: URLSearchParams): Item[] {
  return search.getAll('item').flatMap((text) => {
    const [, offerId, from = '', to = '', quantity] =
      /^([\w-]+)\.([\d-]{10})\.([\d-]{10})\.(\d{1,9})$/.exec(text) ?? [];
    return offerId ? { offerId, from, to, quantity: Number(quantity) } : [];
  });
}
