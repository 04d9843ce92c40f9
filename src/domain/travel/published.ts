export {
  bookings,
  countOpenBookings,
  openBookingsBefore,
  stuckAfterMs,
  traveller,
} from './booking-views.ts';
export { booking, failureReason, isSettled } from './booking.ts';
export { inventory, partsOf } from './inventory.ts';
export { unopened, withAvailability, withFreed, withTaken } from './month.ts';
export { listing, offer } from './offers/offer.ts';
