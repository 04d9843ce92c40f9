import { context } from '../../kernel/index.ts';
import * as bookingViews from './booking-views.ts';
import * as booking from './booking.ts';
import * as cancellation from './cancellation.ts';
import * as closedMonths from './closed-months.ts';
import * as inventory from './inventory.ts';
import * as availability from './offers/availability.ts';
import * as offerList from './offers/offer-list.ts';
import * as offer from './offers/offer.ts';
import * as search from './offers/search.ts';
import * as findBookings from './recovery/find-bookings.ts';
import * as stuckBookings from './recovery/stuck-bookings.ts';
import * as requestBooking from './request-booking.ts';
import * as sagaRelays from './saga-relays.ts';
import * as settlement from './settlement.ts';
import * as secrets from './suppliers/secrets.ts';
import * as supplierViews from './suppliers/supplier-views.ts';
import * as supplier from './suppliers/supplier.ts';
import * as telling from './suppliers/telling.ts';

export const travel = context('Travel', [
  offer,
  offerList,
  inventory,
  availability,
  closedMonths,
  search,
  booking,
  requestBooking,
  sagaRelays,
  settlement,
  bookingViews,
  cancellation,
  stuckBookings,
  findBookings,
  supplier,
  supplierViews,
  secrets,
  telling,
]);
