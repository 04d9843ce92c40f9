export { bookings } from './booking-views.ts';
export { booking, failureReason, isSettled, traveller } from './booking.ts';
export { inventory, partsOf } from './inventory.ts';
export { stockChanges, unopened } from './month.ts';
export { listings } from './offers/offer-list.ts';
export { listing, offer } from './offers/offer.ts';
export { countOpenBookings, openBookingsBefore, stuckAfterMs } from './recovery/open-bookings.ts';
