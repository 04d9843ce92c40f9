/** Counts what one booking asks of Azure, with each function on its own instance as Flex runs them. */
import { costOfBooking, totalOf } from './azure/booking-cost.ts';
import { printFigures } from './report.ts';

for (const [method, bill] of Object.entries(await costOfBooking(100))) {
  const dearestFirst = Object.entries(bill).sort(([, a], [, b]) => b.requestUnits - a.requestUnits);
  console.log(`\nOne booking, paid by ${method}`);
  printFigures(
    { ...Object.fromEntries(dearestFirst), Total: totalOf(bill) },
    {
      reads: ['Point reads', 1],
      queries: ['Queries', 1],
      writes: ['Writes', 1],
      requestUnits: ['RU, estimated', 0],
      leaseReads: ['Lease reads', 1],
      sends: ['Bus sends', 1],
      messages: ['Messages', 1],
      deliveries: ['Deliveries', 1],
      executions: ['Executions', 1],
    },
  );
}
console.log('Lease reads go by the second, not by the booking, and are left out of the RU.');
