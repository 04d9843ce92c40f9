import { nightsOf, type Day, type Period } from '../support/days.ts';
import { highest, tally } from '../support/numbers.ts';
import type { Offer } from '../support/shop.ts';
import type { Stay } from './stays.ts';

export interface PlannedStay extends Stay {
  readonly bookingId: string;
  readonly offer: Offer;
  /** In cents. */
  readonly total: number;
  /** Whether, on one of its nights, the file asks for more rooms than the offer has. */
  readonly contested: boolean;
}

export interface Plan {
  /** Starts every id, so that one server can take many replays. */
  readonly runId: string;
  readonly offers: readonly Offer[];
  readonly stays: readonly PlannedStay[];
}

export const roomsByNight = (stays: readonly Period[]): Map<Day, number> =>
  tally(stays.flatMap(nightsOf));

/** Where there is a sandbox gateway, one row in ten pays through it. */
export const paysByCard = ({ line }: Stay): boolean => line % 10 === 0;

/** Without `capacity`, an offer has just enough rooms for all its stays, cancelled ones included. */
export function planReplay(stays: readonly Stay[], runId: string, capacity?: number): Plan {
  const season = {
    from: stays.reduce((first, { from }) => Math.min(first, from), Infinity),
    to: highest(stays.map(({ to }) => to)),
  };
  const hotelOfRoom = new Map(stays.map(({ room, hotel }) => [room, hotel]));
  const rooms = [...hotelOfRoom].sort().map(([room, hotel], index) => {
    const own = stays.filter((stay) => stay.room === room);
    const demand = roomsByNight(own);
    const offer: Offer = {
      id: `${runId}-offer-${index}`,
      title: room,
      location: hotel,
      // Each its own price, so that a stay charged at another's rate shows in the money.
      price: 6_000 + 1_150 * index,
      capacity: capacity ?? highest([1, ...demand.values()]),
      season,
    };
    const planned = own.map((stay) => ({
      ...stay,
      offer,
      bookingId: `${runId}-line-${stay.line}`,
      total: (stay.to - stay.from) * offer.price,
      contested: nightsOf(stay).some((night) => (demand.get(night) ?? 0) > offer.capacity),
    }));
    return { offer, planned };
  });
  return {
    runId,
    offers: rooms.map(({ offer }) => offer),
    stays: rooms.flatMap(({ planned }) => planned).sort((a, b) => a.line - b.line),
  };
}
